// A run's state on disk. docs/checkpoints.md gives the format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "host/checkpoint/run_record.hpp"
#include "host/support/archive.hpp"

namespace hastings {

/// Replaces `file` atomically. `sampler_state` is null under `--by`.
void write_checkpoint(const std::filesystem::path& file, RunRecord record, Document sampler_state);

/// Reads any released format, and presents it as the current one.
class Checkpoint {
 public:
  /// Throws InputError if the file is missing, damaged or from a later release.
  explicit Checkpoint(const std::filesystem::path& file);
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

  [[nodiscard]] const RunRecord& get_record() const { return record_; }
  /// Parses the sampler's state, which may be large.
  [[nodiscard]] Document read_sampler_state() const;

 private:
  std::string bytes_;
  bool is_format_1_ = false;
  Document record_document_;
  std::string_view sampler_bytes_;  ///< A part of `bytes_`.
  RunRecord record_;
};

}  // namespace hastings
