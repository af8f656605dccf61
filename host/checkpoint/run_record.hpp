// What identifies a stored run, so that it is resumed only with the same model, data and options.
#pragma once

#include <filesystem>
#include <hastings/options.hpp>
#include <string>
#include <string_view>

#include "host/model/layout.hpp"
#include "host/model/program.hpp"
#include "host/state/run_config.hpp"

namespace hastings {

struct RunIdentity {
  Options options;  ///< With the seed and the back end resolved.
  std::filesystem::path model_file;
  std::string model_fingerprint;
  std::string data_fingerprint;
  std::string column;  ///< The `--by` column, or empty.
  StoredChainCounts chain_counts{};
};

/// The identity of a run, and the extent of its files at the last checkpoint.
struct RunRecord : RunIdentity {
  void serialize(auto& archive) {
    archive("options", options);
    archive("model_file", model_file);
    archive("model_fingerprint", model_fingerprint);
    archive("data_fingerprint", data_fingerprint);
    archive("column", column);
    archive("chain_counts", chain_counts);
    archive("seconds", seconds);
    archive("draws_checksum", draws_checksum);
    archive("always_drops_chains", always_drops_chains);
    archive("finished_group_count", finished_group_count);
    archive("journal_bytes", journal_bytes);
  }

  Seconds seconds{};
  u64 draws_checksum = 0;
  /// Set for a run that began in format 1, whose default `Thinning` dropped chains too.
  bool always_drops_chains = false;
  // Under `--by`:
  u64 finished_group_count = 0;
  u64 journal_bytes = 0;
};

/// Hashes the model's source files, and its variables' names and domain kinds.
std::string compute_model_fingerprint(const Program& program, const Layout& layout);

/// Hashes the arrays of `data` that the model reads.
std::string compute_data_fingerprint(const Layout& layout, const Data& data);
/// Hashes the label and those arrays of each of `groups`, which partition `data`.
std::string compute_data_fingerprint(const Layout& layout, const Data& data, const Groups& groups);

/// `options` must have an output directory.
RunIdentity make_run_identity(const Program& program, const Layout& layout, const Options& options,
                              const RunConfig& config, std::string data_fingerprint,
                              std::string_view column = {});

/// Returns the arrays to split by `column`. These are `options.split`, except when resuming a run
/// that recorded none: format 1 split every candidate. The data fingerprint verifies the result.
std::vector<std::string> resolve_split(const Options& options, const Data& data,
                                       std::string_view column);

/// Throws InputError, naming the difference, unless `requested` may resume `stored`.
void check_can_resume(const RunIdentity& stored, const RunIdentity& requested);

}  // namespace hastings
