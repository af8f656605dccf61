// HTML components of the run report and the groups report. Parameters named `html` are markup; all
// other strings are plain text, which these functions escape.
#pragma once

#include <cstddef>
#include <hastings/result.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/output/messages.hpp"

namespace hastings::output {

/// The number of characters to which names and labels are truncated.
inline constexpr std::size_t max_label_length = 80;

std::string escape_html(std::string_view text);

/// Escapes `text` and truncates it to `max_length` characters, of which the last is then an
/// ellipsis.
std::string escape_and_truncate(std::string_view text, std::size_t max_length);

std::string render_page(std::string_view title, std::string_view subtitle, std::string_view html);

/// Returns an empty string if `html` is empty.
std::string render_section(std::string_view heading, std::string_view caption,
                           std::string_view html);

/// Lists the first 40 `items`, followed by the number omitted.
std::string render_list(std::span<const std::string> items);

std::string render_run_status(const RunStatus& status, bool is_success,
                              std::span<const std::string> reasons);

/// A formatted value that is displayed in a large font above its label.
struct SummaryStatistic {
  std::string value;
  std::string_view label;
};
std::string render_summary_statistics(std::span<const SummaryStatistic> statistics);

/// Returns an empty string if `html` is empty.
std::string render_figure(std::string_view caption, std::string_view html);

/// The first of `rows` has the headings, and the first column has the names of the other rows.
std::string render_text_table(std::span<const std::vector<std::string>> rows);

/// The columns are `headings`, `statistic_headings` and the tail ESS. `html` contains the rows,
/// whose cells come from `render_name_cell` and `render_statistic_cells`.
std::string render_summary_table(std::span<const std::string_view> headings, std::string_view html,
                                 bool has_heavy_tails);
std::string render_name_cell(std::string_view name);
std::string render_statistic_cells(const Summary& summary);

}  // namespace hastings::output
