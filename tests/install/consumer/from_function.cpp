#include <cstdio>
#include <hastings/sampler.hpp>

int main() {
  const auto log_density = [](std::span<const double> x) { return -(x[0] - 3) * (x[0] - 3) / 8; };
  const auto result = sample(hastings::Model::from_function(log_density, 1), {}, {.seed = 1});
  std::puts(to_json(result).c_str());
}
