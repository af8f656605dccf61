// Yearly counts whose rate changes once, after the first s years. The data are synthetic.
//   hastings sample samples/change_point.hpp --data samples/change_point.csv
#include <hastings/model.hpp>
using namespace hastings;

HASTINGS_FN void model(auto& m) {
  auto counts = m.data("disasters");
  auto s = m.parameter("s", integer(0, counts.size() - 1));
  auto early = m.parameter("early", positive);
  auto late = m.parameter("late", positive);
  m.prior(exponential_lpdf(early, 1) + exponential_lpdf(late, 1) - log(double(counts.size())));
  for (int year = 0; year < counts.size(); ++year) {
    m += select(year < s, poisson_lpmf(counts[year], early), poisson_lpmf(counts[year], late));
  }
}
