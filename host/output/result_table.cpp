// The text table that summarises one result.

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <hastings/result.hpp>
#include <ranges>

#include "host/output/messages.hpp"
#include "host/output/mode_table.hpp"
#include "host/output/number_format.hpp"
#include "host/support/format.hpp"
#include "host/support/text.hpp"

namespace hastings {
namespace output {
namespace {

constexpr std::size_t sparkline_width = 12;

/// Each character shows the mean height of the bins that it overlaps, weighted by overlap.
std::string render_sparkline(const std::vector<double>& probabilities) {
  constexpr std::array glyphs{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::array<double, sparkline_width> heights{};
  for (std::size_t subdivision = 0; subdivision < sparkline_width * probabilities.size();
       ++subdivision) {
    heights[subdivision / probabilities.size()] += probabilities[subdivision / sparkline_width];
  }
  const double max_height = std::ranges::max(heights);
  if (!std::isnormal(max_height)) return "";

  std::string line;
  for (const double height : heights) {
    line += height > 0 ? glyphs[std::lround(height / max_height * (glyphs.size() - 1))] : " ";
  }
  return line.substr(0, line.find_last_not_of(' ') + 1);
}

struct TableRow {
  std::string name;
  std::vector<std::string> cells;
  std::string histogram{};
};

/// Returns the width of the names, and then of each column of cells.
std::vector<std::size_t> compute_column_widths(const std::vector<TableRow>& rows) {
  std::vector<std::size_t> widths(1 + rows.front().cells.size());
  for (const TableRow& row : rows) {
    widths[0] = std::max(widths[0], get_display_width(row.name));
    for (std::size_t i = 0; i < row.cells.size(); ++i)
      widths[i + 1] = std::max(widths[i + 1], get_display_width(row.cells[i]));
  }
  return widths;
}

std::string format_aligned_rows(const std::vector<TableRow>& rows) {
  const std::vector<std::size_t> widths = compute_column_widths(rows);
  std::string text;
  for (const TableRow& row : rows) {
    text += std::format("{:{}}", row.name, widths[0]);
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      text += std::format("  {:>{}}", row.cells[i], widths[i + 1]);
    }
    text += row.histogram.empty() ? "\n" : "  " + row.histogram + "\n";
  }
  return text;
}

/// Omits the tail ESS if it would make a line too long.
std::string format_summary_table(const std::vector<Summary>& summaries) {
  constexpr std::size_t max_line_width = 100;
  std::vector<TableRow> rows{{"", {statistic_headings.begin(), statistic_headings.end()}}};
  rows.front().cells.emplace_back(tail_ess_heading);
  for (const Summary& summary : summaries) {
    rows.push_back({make_printable(summary.name),
                    std::ranges::to<std::vector>(format_statistics(summary)),
                    render_sparkline(summary.histogram.shares)});
    rows.back().cells.push_back(format_ess(summary.ess_tail));
  }
  std::size_t line_width = sparkline_width;
  for (const std::size_t width : compute_column_widths(rows)) line_width += width + 2;
  if (line_width > max_line_width) {
    for (TableRow& row : rows) row.cells.pop_back();
  }
  const std::string table = format_aligned_rows(rows);
  return std::ranges::any_of(summaries, is_heavy_tailed)
             ? std::format("{}{}\n", table, heavy_tail_note)
             : table;
}

std::string format_mode_table(const ModeTable& table) {
  std::vector<TableRow> rows;
  rows.reserve(table.rows.size());
  for (const auto& cells : table.rows)
    rows.push_back({cells.front(), {cells.begin() + 1, cells.end()}});
  return table.caption + "\n" + format_aligned_rows(rows);
}

std::string format_run_line(const Result& result) {
  std::string line = result.group ? make_printable(*result.group) + ": " : "";
  line += std::format("{} of {} after {} of warm-up", format_count(result.chains, "chain"),
                      format_count(result.steps, "step"), format_with_commas(result.warmup));
  if (result.thin > 1) line += ", thinned by " + format_with_commas(result.thin);
  if (!std::isnan(result.acceptance_rate)) {
    line += ", " + format_percent(result.acceptance_rate) + " accepted";
  }
  return std::format("{} ({})\n", line, describe_settings(result));
}

}  // namespace
}  // namespace output

std::string to_table(const Result& result) {
  std::vector<std::string> sections{output::format_run_line(result)};
  if (!result.summaries.empty()) sections.push_back(output::format_summary_table(result.summaries));
  if (output::has_several_modes(result))
    sections.push_back(output::format_mode_table(output::make_mode_table(result)));
  if (const auto details = output::describe_details(result); !details.empty()) {
    sections.push_back(std::format("{}\n", join(details, "\n")));
  }
  const output::RunStatus status = output::get_run_status(result);
  sections.push_back(std::format("{}. {}\n", status.headline, status.advice));
  return join(sections, "\n");
}

}  // namespace hastings
