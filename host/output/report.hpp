// The report: a self-contained HTML page, without scripts or external resources.
#pragma once

#include <cstddef>
#include <cstdint>
#include <hastings/result.hpp>
#include <span>
#include <string>
#include <string_view>

namespace hastings {

/// Renders the run status, the summary table and plots of a bounded number of quantities.
/// `stored_draw_count` is the number of draws in the output files, summed over chains.
std::string render_run_report(const Result& result, std::string_view title,
                              std::uint64_t stored_draw_count);

struct GroupCounts {
  std::size_t total_count = 0;
  std::size_t finished_count = 0;
  std::size_t unconverged_count = 0;  ///< Counts only finished groups.
  std::size_t multimodal_count = 0;
};

/// Renders the report of a grouped run. The caller limits `shown_groups` to a few hundred results.
std::string render_groups_report(std::span<const Result> shown_groups, const GroupCounts& counts,
                                 std::string_view title);

}  // namespace hastings
