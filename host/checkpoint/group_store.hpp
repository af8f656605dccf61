// The stored draws and results of a run by groups. Finished groups are appended to a journal. Those
// in progress when a run stops are sampled again on resuming, with the same draws.
#pragma once

#include "host/checkpoint/output_directory.hpp"
#include "host/output/publisher.hpp"
#include "host/state/group_draw_shape.hpp"

namespace hastings {

class GroupStore {
 public:
  /// Restarts a resumed run if its `--steps` or `--ess` has changed.
  GroupStore(const RunIdentity& identity, const GroupDrawShape& shape);

  /// Calls `visit` with each result in the journal, on the root process only.
  void replay_journal(const ResultVisitor& visit) const;

  /// Stores `result.draws`, or NaN for a group that failed.
  void add_draws(std::size_t group, const Result& result);
  /// Appends the next `count` groups, which `encode_results` has encoded.
  void add_results(std::string_view encoded, std::size_t count);
  void save_checkpoint();
  /// Writes the result files. `metadata` has the names and settings that all groups share. Earlier
  /// results are replaced only if every group has finished and `has_fitted_group`.
  void publish(const Groups& groups, const Result& metadata, bool has_fitted_group);

  OutputDirectory directory;

 private:
  [[nodiscard]] u64 get_column_count() const {
    return shape_.column_count + (shape_.is_default ? source_column_count : 0);
  }
  [[nodiscard]] u64 get_values_per_group() const {
    return shape_.get_draws_per_group() * get_column_count();
  }

  GroupDrawShape shape_;
  std::optional<RandomAccessFile> journal_;  ///< Set on the root process.
};

}  // namespace hastings
