// The files of an output directory. A run that would replace existing results is staged: its
// working files are in a subdirectory until its own results are published.
#pragma once

#include <filesystem>
#include <hastings/options.hpp>
#include <vector>

namespace hastings {

inline constexpr const char* checkpoint_file_name = "checkpoint";
inline constexpr const char* draws_file_name = "draws.store";
inline constexpr const char* journal_file_name = "groups.store";

std::filesystem::path get_staging_directory(const std::filesystem::path& directory);
bool has_staged_run(const std::filesystem::path& directory);
bool has_results(const std::filesystem::path& directory);

/// Returns the checkpoint of the latest run in `directory`, which is the staged run if there is
/// one.
std::filesystem::path get_checkpoint_path(const std::filesystem::path& directory);

/// Returns every file that a run may write or remove in `directory`, including temporary files.
std::vector<std::filesystem::path> list_output_paths(const std::filesystem::path& directory);

/// Throws InputError if a new run would replace results without `Output::overwrite`.
void check_directory_is_available(const Output& output);

/// Returns the size of the files in the directory that this run will reuse or remove at its start.
double count_reusable_bytes(const Output& output);

/// Removes the staged run's working files and directory, if there are any.
void discard_staged_run(const std::filesystem::path& directory);

/// Replaces the working files of `directory` with those of its staged run.
void promote_staged_run(const std::filesystem::path& directory);

/// Completes a `promote_staged_run` that a kill interrupted, and otherwise does nothing.
void recover_promotion(const std::filesystem::path& directory);

}  // namespace hastings
