// The Ising model on a periodic 4 x 4 lattice. Both reported quantities are per site.
//   hastings sample samples/ising.hpp --data samples/ising.json
#include <hastings/model.hpp>
using namespace hastings;

constexpr int side_length = 4;
constexpr int site_count = side_length * side_length;

HASTINGS_FN void model(auto& m) {
  auto up = m.parameters("up", site_count, integer(0, 1));
  const auto get_spin = [&](int row, int col) {
    return 2 * up[row % side_length * side_length + col % side_length] - 1;
  };
  real<decltype(m)> magnetisation = 0;
  real<decltype(m)> energy = 0;
  for (int row = 0; row < side_length; ++row) {
    for (int col = 0; col < side_length; ++col) {
      magnetisation += get_spin(row, col);
      energy -= get_spin(row, col) * (get_spin(row + 1, col) + get_spin(row, col + 1));
    }
  }
  m.prior(-site_count * log(2.0));
  m += -m.scalar("coupling") * energy;
  m.report("magnetisation_squared", square(magnetisation / site_count));
  m.report("energy", energy / site_count);
}
