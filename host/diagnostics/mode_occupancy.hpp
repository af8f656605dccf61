// The weight and the mean of each mode, from the chains' states at intervals during sampling.
#pragma once

#include "host/adaptation/modes/basin.hpp"
#include "host/state/chain_set.hpp"
#include "host/state/run_config.hpp"

namespace hastings {

class ModeOccupancy {
 public:
  /// `basins` are those that warm-up sampled separately, and may be empty.
  void begin(const RunContext& context, std::vector<Basin> basins);

  /// Returns the first draw count after `draw_count` at which `observe` needs the chains.
  [[nodiscard]] u64 get_next_observation(u64 draw_count, int chain_count) const;

  /// Does nothing unless an observation is due at `draw_count`.
  void observe(const RunContext& context, const ChainSet& chains, u64 draw_count);

  /// Returns the modes that any chain visited, by decreasing weight.
  [[nodiscard]] std::vector<Mode> summarise(const std::vector<Summary>& summaries) const;

  void serialize(auto& archive) {
    archive("basins", basins_);
    archive("mode_indices", mode_indices_);
    archive("last_observation", last_observation_);
    archive("weights", weights_);
    archive("sums", sums_);
  }

 private:
  std::vector<Basin> basins_;      ///< Empty if there is only one mode.
  std::vector<int> mode_indices_;  ///< One per basin.
  u64 last_observation_ = 0;
  std::vector<double> weights_;  ///< Per mode: the draws that its observed chains represent.
  std::vector<double> sums_;     ///< Indexed [mode][quantity], and weighted in the same way.
};

}  // namespace hastings
