// Recent snapshots of one level's chains, to which proposals are fitted.
#pragma once

#include "host/adaptation/fitting/fitting.hpp"
#include "host/state/chain_set.hpp"

namespace hastings {

class SampleHistory {
 public:
  static constexpr int max_snapshot_count = 16;

  /// Records the current points of `level`, and drops the oldest snapshot if there are enough.
  void add_snapshot(const ChainSet& chains, int level);
  void clear_snapshots() { snapshots_.clear(); }

  /// Returns `coordinate` of every chain in the latest snapshot.
  [[nodiscard]] std::span<const double> get_latest_coordinate(int coordinate) const;

  /// Returns the latest `snapshot_count` snapshots, with periodic coordinates wrapped about
  /// `periodic_centres`. With `holds_out`, a quarter of the chains form the validation set.
  /// `independence_acceptance` determines how nearly independent one chain's snapshots are.
  [[nodiscard]] TrainValidationSplit collect_samples(int snapshot_count,
                                                     std::span<const double> periodic_centres,
                                                     bool holds_out = false,
                                                     double independence_acceptance = 0) const;

  void serialize(auto& archive) {
    archive("chain_count", chain_count_);
    archive("dimension", dimension_);
    archive("snapshots", snapshots_);
  }

 private:
  [[nodiscard]] SampleSet collect_chains(int snapshot_count, Range chains,
                                         std::span<const double> periodic_centres) const;

  int chain_count_ = 0;
  int dimension_ = 0;
  /// Oldest first. Each is indexed [coordinate, then the log density][chain].
  std::vector<std::vector<double>> snapshots_;
};

}  // namespace hastings
