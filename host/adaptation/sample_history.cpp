#include "host/adaptation/sample_history.hpp"

#include <algorithm>
#include <ranges>

#include "host/adaptation/periodic_coordinates.hpp"

namespace hastings {
namespace {

std::size_t get_snapshot_capacity(int chain_count, int dimension) {
  constexpr int points_per_coordinate = 320;
  constexpr int min_point_count = 3072;
  const int max_point_count = dimension > max_dense_dimension ? 4096 : 16384;
  const int point_count =
      std::clamp(points_per_coordinate * dimension, min_point_count, max_point_count);
  return std::clamp((point_count + chain_count - 1) / chain_count, 1,
                    SampleHistory::max_snapshot_count);
}

}  // namespace

void SampleHistory::add_snapshot(const ChainSet& chains, int level) {
  const ChainStorage& storage = chains.storage;
  chain_count_ = storage.chain_count;
  dimension_ = storage.dimension;
  std::vector<double> snapshot;
  if (snapshots_.size() >= get_snapshot_capacity(chain_count_, dimension_)) {
    snapshot = std::move(snapshots_.front());
    snapshots_.erase(snapshots_.begin());
  }
  snapshot.clear();
  for (int i = 0; i < dimension_; ++i) snapshot.append_range(storage.get_coordinate(level, i));
  snapshot.append_range(storage.compute_log_densities(level, chains.betas[level]));
  snapshots_.push_back(std::move(snapshot));
}

std::span<const double> SampleHistory::get_latest_coordinate(int coordinate) const {
  return std::span(snapshots_.back())
      .subspan(static_cast<std::size_t>(coordinate) * chain_count_, chain_count_);
}

SampleSet SampleHistory::collect_chains(int snapshot_count, Range chains,
                                        std::span<const double> periodic_centres) const {
  SampleSet samples{snapshot_count * static_cast<int>(chains.count), dimension_, {}};
  samples.values.reserve(static_cast<std::size_t>(samples.count) * dimension_);
  const auto append_row = [&](std::vector<double>& values, std::size_t row) {
    for (const auto& snapshot : snapshots_ | std::views::reverse | std::views::take(snapshot_count))
      values.append_range(
          std::span(snapshot).subspan(row * chain_count_ + chains.first, chains.count));
  };
  append_row(samples.log_densities, dimension_);
  for (int i = 0; i < dimension_; ++i) {
    append_row(samples.values, i);
    if (is_periodic(periodic_centres, i))
      wrap_angles(std::span(samples.values).last(samples.count), periodic_centres[i]);
  }
  return samples;
}

TrainValidationSplit SampleHistory::collect_samples(int snapshot_count,
                                                    std::span<const double> periodic_centres,
                                                    bool holds_out,
                                                    double independence_acceptance) const {
  const int used_count = std::min(snapshot_count, static_cast<int>(snapshots_.size()));
  const std::size_t validation_count = holds_out ? chain_count_ / 4 : 0;
  const std::size_t training_count = chain_count_ - validation_count;
  const double independent_points_per_chain =
      1 + (used_count - 1) * std::min(1.0, 2 * independence_acceptance);
  return {collect_chains(used_count, {0, training_count}, periodic_centres),
          collect_chains(used_count, {training_count, validation_count}, periodic_centres),
          static_cast<int>(chain_count_ * std::max(1.0, independent_points_per_chain / 2))};
}

}  // namespace hastings
