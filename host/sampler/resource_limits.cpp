#include "host/sampler/resource_limits.hpp"

#include <algorithm>
#include <format>

#include "host/checkpoint/directory_layout.hpp"
#include "host/diagnostics/sampling_statistics.hpp"
#include "host/output/publisher.hpp"

namespace hastings {
namespace {

std::string format_bytes(double bytes) {
  int unit = 0;
  for (; bytes >= 1000 && unit < 6; ++unit) bytes /= 1000;
  return std::format("{:.1f} {:.{}}B", bytes, &" kMGTPE"[unit], unit > 0 ? 1 : 0);
}

double get_free_disk_space(const std::filesystem::path& directory) {
  std::filesystem::path existing = std::filesystem::absolute(directory);
  std::error_code error;
  while (!std::filesystem::exists(existing, error) && existing.has_relative_path())
    existing = existing.parent_path();
  return static_cast<double>(std::filesystem::space(existing, error).available);
}

/// Cloning holds two copies of the states. A checkpoint makes two more copies of the states and the
/// moments: a document, and its encoding.
double estimate_chain_bytes(const RunConfig& config, const Layout& layout,
                            bool writes_checkpoints) {
  const int level_count = config.is_tempered ? max_level_count / 2 : 1;
  const double states = level_count * (kernels::first_coordinate_row + layout.dimension);
  const double sums = kernels::moment_row_count * layout.accumulator_count;
  return (writes_checkpoints ? 3 * (states + sums) : 2 * states + sums) * sizeof(double) *
         config.chain_count;
}

}  // namespace

void check_memory(const Session& session) {
  const RunConfig& config = session.config;
  const double needed_bytes =
      estimate_chain_bytes(config, session.layout, session.options.output && !config.is_grouped);
  if (needed_bytes < session.memory_bytes) return;
  throw InputError(std::format(
      "{} chains of this model need {} of memory, and this process may use {}; use fewer chains",
      config.chain_count, format_bytes(needed_bytes), format_bytes(session.memory_bytes)));
}

void check_draw_storage(const Session& session, double stored_count, double written_count) {
  const Options& options = session.options;
  const Layout& layout = session.layout;
  if (!options.keep) return;
  const auto& output = options.output;
  const double free_bytes =
      output ? get_free_disk_space(output->folder) + count_reusable_bytes(*output)
             : session.memory_bytes;
  // Without an output directory, the draws are in both the DrawStore and the Result.
  const double bytes_per_column = output ? written_count * sizeof(double) +
                                               stored_count * get_bytes_per_published_value(*output)
                                         : 2 * stored_count * sizeof(double);
  const double needed_bytes = bytes_per_column * (layout.reported_count + 1);
  if (needed_bytes <= free_bytes) return;
  throw InputError(
      std::format("the draws to keep come to {}, and need {} of {} where there is {}; {}",
                  format_bytes(stored_count * layout.reported_count * sizeof(double)),
                  format_bytes(needed_bytes), output ? "disk" : "memory", format_bytes(free_bytes),
                  output && output->resume ? "free some space, or lower --steps or --ess"
                                           : "lower --keep, or raise --thin"));
}

std::size_t get_group_batch_size(const Session& session, u64 stored_draws_per_group) {
  const RunConfig& config = session.config;
  const Layout& layout = session.layout;
  const std::size_t saturating_chain_count =
      config.is_on_gpu ? 1 << 18 : session.thread_count << 12;
  const std::size_t saturating_group_count =
      saturating_chain_count / std::max(config.chain_count, config.warmup_chain_count) /
      (config.is_tempered ? 16 : 1);

  // A group holds up to twice its stored draws and then copies them. It also copies its subsample.
  const double draws = 4.0 * stored_draws_per_group + 2.0 * group_subsample_size;
  const double bytes_per_group =
      estimate_chain_bytes(config, layout, false) +
      sizeof(double) *
          (draws * (layout.reported_count + 1) + 1.0 * group_bin_count * layout.accumulator_count);
  const double free_bytes = session.memory_bytes / 4;
  return std::max<std::size_t>(
      1, std::min(saturating_group_count, static_cast<std::size_t>(free_bytes / bytes_per_group)));
}

}  // namespace hastings
