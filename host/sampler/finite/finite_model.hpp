// A finite chain as a model with its own proposal, so that it uses the common Metropolis-Hastings
// step.
#pragma once

#include <hastings/make_model.hpp>

namespace hastings {

struct FiniteModel {
  template <class M>
  HASTINGS_FN void operator()(M& m) const {
    const auto log_target = m.data("log_target");
    m += log_target[m.parameter("state", integer(0, log_target.size() - 1))];
  }

  /// Samples row `from[0]` of the proposal matrix by binary search for the last state whose
  /// exclusive cumulative probability is at most a uniform draw.
  template <class Point, class Rng>
  HASTINGS_FN void propose(Point& to, const Point& from, Rng& rng) const {
    const auto cumulative_probabilities = from.data("cumulative_probabilities");
    const int last = cumulative_probabilities.cols() - 1;
    const auto u = rng.uniform();
    int stride = 1;
    while (2 * stride <= last) stride *= 2;
    to[0] = 0;
    for (; stride > 0; stride /= 2) {
      const auto candidate = min(to[0] + stride, last);
      to[0] = select(cumulative_probabilities(from[0], candidate) <= u, candidate, to[0]);
    }
  }

  /// Returns the term that the acceptance rule adds to log pi(to) - log pi(from).
  template <class Point>
  [[nodiscard]] HASTINGS_FN auto log_correction(const Point& to, const Point& from) const {
    return from.data("log_correction")(from[0], to[0]);
  }
};

DeviceCode get_finite_device_code();

}  // namespace hastings
