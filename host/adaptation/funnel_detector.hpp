// Detects a funnel whose narrow end the chains cannot enter. All chains miss that mass alike, so no
// comparison between chains can reveal it.
#pragma once

#include <optional>

#include "host/model/layout.hpp"
#include "host/state/proposal.hpp"
#include "host/state/sample_set.hpp"

namespace hastings {

class FunnelDetector {
 public:
  /// `weight` is the number of steps that `samples` represent.
  void observe(const SampleSet& samples, const Proposal& proposal, double weight);

  /// Records whether `max_log_density`, the highest that optimisation reached, is further above the
  /// `samples` than a log-concave target allows.
  void observe_peak(const SampleSet& samples, double max_log_density,
                    std::optional<int> pole_coordinate);
  [[nodiscard]] bool has_spike() const { return has_spike_; }

  /// Returns the coordinate of the density's pole, if one of `samples` is in its neck.
  [[nodiscard]] std::optional<int> find_point_in_spike(const SampleSet& samples) const;

  /// Returns true if q99 - q90 of the log density exceeds 1.4 sqrt(dimension) + 0.5 (the
  /// log-concave bound) and the mean log importance weight of the top 2% of points exceeds the
  /// median by 0.6. If the density has a pole, the thresholds are sqrt(dimension) and 0.15.
  [[nodiscard]] bool has_funnel(const Layout& layout) const;

  /// Returns the coordinate in which those top points differ most from the rest.
  [[nodiscard]] int get_coordinate() const { return coordinate_; }

  void serialize(auto& archive) {
    archive("weight", weight_);
    archive("upper_quantile_gap", upper_quantile_gap_);
    archive("log_weight_excess", log_weight_excess_);
    archive("coordinate", coordinate_);
    archive("has_spike", has_spike_);
    archive("pole_coordinate", pole_coordinate_);
  }

 private:
  double weight_ = 0;
  // Weighted sums, over the observations, of the two statistics of `has_funnel`:
  double upper_quantile_gap_ = 0;
  double log_weight_excess_ = 0;
  int coordinate_ = 0;
  bool has_spike_ = false;
  /// Set if the spike is at a bound. The proposal can follow a funnel with a finite peak.
  std::optional<int> pole_coordinate_;
};

}  // namespace hastings
