// The directory that `--output` names: its lock, its checkpoint and its working store of draws.
#pragma once

#include <chrono>
#include <functional>

#include "host/checkpoint/checkpoint.hpp"
#include "host/checkpoint/directory_layout.hpp"
#include "host/checkpoint/random_access_file.hpp"
#include "host/output/publisher.hpp"
#include "host/support/process_group.hpp"

namespace hastings {

/// Every process makes the same calls. Positions in the store of draws count values, not bytes.
class OutputDirectory {
 public:
  /// Starts a new run, staged if the directory has results, or with `Output::resume` opens the
  /// latest checkpoint. Throws InputError if `identity` differs from the checkpoint's.
  explicit OutputDirectory(const RunIdentity& identity);

  /// Returns the checkpoint being resumed, or null for a new run and after `truncate_draws`.
  [[nodiscard]] const Checkpoint* get_resumed_checkpoint() const { return resumed_.get(); }
  /// Verifies the store's first `count` values against the checkpoint, and drops the rest.
  void truncate_draws(u64 count);

  /// Starts a resumed run again with no draws and no groups, staged if the directory has results.
  void restart_run();

  void write_draws(u64 position, std::span<const double> values);
  /// Fills `values` with an equal part of each of `draws`, starting at `get_position(draw)`.
  void read_draws(Range draws, std::span<double> values,
                  const std::function<u64(u64)>& get_position) const;

  [[nodiscard]] bool is_checkpoint_due() const;
  /// Stores `record` and the document that `get_sampler_state` returns on the root process.
  void save_checkpoint(const std::function<Document()>& get_sampler_state = {});
  /// Discards a staged run, or else removes the checkpoint unless the run was resumed.
  void discard_failed_run() const;

  /// Writes the result files, and promotes a staged run. A staged run that is not `is_complete`
  /// writes nothing, so the earlier results remain.
  void publish(const Publication& publication, bool is_complete);

  /// Returns true while the directory's results are those of an earlier run.
  [[nodiscard]] bool is_staged() const { return is_staged_; }
  [[nodiscard]] std::filesystem::path get_working_path(const char* name) const;
  [[nodiscard]] const ProcessGroup& get_processes() const { return processes_; }

  RunRecord record;

 private:
  void clear_working_files();
  void open_draws();

  Output output_;
  ProcessGroup processes_;
  std::unique_ptr<Checkpoint> resumed_;
  bool is_staged_ = false;
  std::shared_ptr<RandomAccessFile>
      locked_draws_;  ///< The top-level draws.store, on the root process.
  std::shared_ptr<RandomAccessFile> draws_;
  u64 unsaved_checksum_ = 0;
  std::chrono::steady_clock::time_point last_checkpoint_time_ = std::chrono::steady_clock::now();
  double last_checkpoint_seconds_ = 0;
};

}  // namespace hastings
