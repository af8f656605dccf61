#include "host/checkpoint/directory_layout.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <hastings/error.hpp>

#include "host/output/publisher.hpp"
#include "host/support/atomic_file.hpp"

namespace hastings {
namespace {

namespace fs = std::filesystem;

/// The checkpoint is first, so that a partly cleared directory cannot be resumed.
constexpr std::array working_file_names{checkpoint_file_name, journal_file_name, draws_file_name};

/// Returns false on an error, which the first write to the directory reports.
bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::vector<fs::path> list_working_paths(const fs::path& directory) {
  std::vector<fs::path> paths;
  paths.reserve(working_file_names.size() + 1);
  for (const char* name : working_file_names) paths.push_back(directory / name);
  paths.push_back(get_partial_path(directory / checkpoint_file_name));
  return paths;
}

double count_working_bytes(const fs::path& directory) {
  double bytes = 0;
  for (const char* name : working_file_names) {
    std::error_code error;
    const auto size = fs::file_size(directory / name, error);
    bytes += error ? 0 : static_cast<double>(size);
  }
  return bytes;
}

}  // namespace

fs::path get_staging_directory(const fs::path& directory) { return directory / "run.partial"; }

bool has_staged_run(const fs::path& directory) {
  return is_present(get_staging_directory(directory) / checkpoint_file_name);
}

bool has_results(const fs::path& directory) {
  return std::ranges::any_of(result_file_names,
                             [&](const char* name) { return is_present(directory / name); });
}

fs::path get_checkpoint_path(const fs::path& directory) {
  return (has_staged_run(directory) ? get_staging_directory(directory) : directory) /
         checkpoint_file_name;
}

std::vector<fs::path> list_output_paths(const fs::path& directory) {
  std::vector<fs::path> paths = list_working_paths(directory);
  paths.append_range(list_working_paths(get_staging_directory(directory)));
  for (const char* name : result_file_names)
    paths.insert(paths.end(), {directory / name, get_partial_path(directory / name)});
  return paths;
}

void check_directory_is_available(const Output& output) {
  std::error_code error;
  if (output.folder.empty()) throw InputError("the output directory has no name; give it one");
  if (is_present(output.folder) && !fs::is_directory(output.folder, error))
    throw InputError(std::format("{} is a file; --output needs the name of a directory",
                                 output.folder.string()));
  if (output.resume || output.overwrite) return;
  std::vector paths{get_checkpoint_path(output.folder), output.folder / journal_file_name};
  for (const char* name : result_file_names) paths.push_back(output.folder / name);
  const auto existing = std::ranges::find_if(paths, is_present);
  if (existing == paths.end()) return;
  throw InputError(
      std::format("{0} already contains results ({1}); choose another directory, replace them "
                  "with --overwrite, or continue with `hastings resume {0}`",
                  output.folder.string(), existing->filename().string()));
}

double count_reusable_bytes(const Output& output) {
  if (output.resume) return count_working_bytes(get_checkpoint_path(output.folder).parent_path());
  return count_working_bytes(get_staging_directory(output.folder)) +
         (has_results(output.folder) ? 0 : count_working_bytes(output.folder));
}

void discard_staged_run(const fs::path& directory) {
  const fs::path staging_directory = get_staging_directory(directory);
  std::error_code ignored;
  if (!fs::is_directory(staging_directory, ignored)) return;
  for (const fs::path& path : list_working_paths(staging_directory)) fs::remove(path, ignored);
  fs::remove(staging_directory, ignored);
}

void promote_staged_run(const fs::path& directory) {
  std::error_code ignored;
  for (const char* name : {checkpoint_file_name, journal_file_name})
    fs::remove(directory / name, ignored);
  rename_file(get_staging_directory(directory) / draws_file_name, directory / draws_file_name);
  recover_promotion(directory);
}

// Only during a promotion does the staging directory have the only checkpoint but no draws.store.
void recover_promotion(const fs::path& directory) {
  const fs::path staging_directory = get_staging_directory(directory);
  if (!has_staged_run(directory) || is_present(staging_directory / draws_file_name) ||
      is_present(directory / checkpoint_file_name))
    return;
  for (const char* name : {journal_file_name, checkpoint_file_name}) {
    if (is_present(staging_directory / name))
      rename_file(staging_directory / name, directory / name);
  }
  discard_staged_run(directory);
}

}  // namespace hastings
