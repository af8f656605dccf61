// The HTML report of a grouped run.

#include <algorithm>
#include <array>
#include <format>
#include <vector>

#include "host/output/html.hpp"
#include "host/output/messages.hpp"
#include "host/output/mode_table.hpp"
#include "host/output/number_format.hpp"
#include "host/output/plots.hpp"
#include "host/output/report.hpp"
#include "host/support/text.hpp"

namespace hastings {
namespace output {
namespace {

/// Bounds the page size, given that at most a few hundred groups are shown.
constexpr std::size_t max_group_quantity_count = 12;

std::span<const Summary> get_shown_summaries(const Result& group) {
  return std::span(group.summaries)
      .first(std::min(group.summaries.size(), max_group_quantity_count));
}

/// Returns the message of the first diagnostic that denies convergence. Falls back to the run
/// status if `group` has an error or no such diagnostic.
std::string get_failure_reason(const Result& group) {
  const auto failure = std::ranges::find_if(group.diagnostics, is_failure, &Diagnostic::code);
  if (group.error.empty() && failure != group.diagnostics.end()) return failure->message;
  return get_run_status(group).advice;
}

/// Searches may differ between groups, so this states the smallest extent of any shown group's.
std::string describe_group_searches(std::span<const Result> shown_groups,
                                    const GroupCounts& counts) {
  std::optional<ModeSearch> smallest;
  for (const Result& group : shown_groups) {
    if (!group.mode_search) continue;
    const ModeSearch previous = smallest.value_or(*group.mode_search);
    smallest = ModeSearch{std::min(previous.radius, group.mode_search->radius),
                          std::min(previous.starts, group.mode_search->starts)};
  }
  return describe_mode_search(
      smallest, counts.multimodal_count == 0
                    ? "found 1 mode in each group"
                    : "found several modes in " + format_count(counts.multimodal_count, "group"));
}

std::string render_group_modes(std::span<const Result> shown_groups, const GroupCounts& counts) {
  std::string html;
  for (const Result& group : shown_groups) {
    if (has_several_modes(group))
      html +=
          render_figure(group.group.value_or(""), render_text_table(make_mode_table(group).rows));
  }
  return render_section(
      "Modes",
      std::format("Groups with several modes: {} of {}. Their summaries average over the modes.",
                  format_with_commas(counts.multimodal_count),
                  format_with_commas(counts.finished_count)),
      html);
}

std::string render_groups_status(std::span<const Result> shown_groups, const GroupCounts& counts) {
  constexpr std::size_t max_reason_count = 8;
  std::vector<std::string> reasons;
  for (const Result& group : shown_groups) {
    if (group.converged || reasons.size() == max_reason_count) continue;
    reasons.push_back(group.group.value_or("") + ": " + get_failure_reason(group));
  }
  if (counts.finished_count < counts.total_count) {
    return render_run_status(
        {std::format("Stopped after {} of {}", format_with_commas(counts.finished_count),
                     format_count(counts.total_count, "group")),
         "Resume the run to fit the rest."},
        false, reasons);
  }
  if (counts.unconverged_count == 0) {
    return render_run_status(
        {"Converged", "Every group passed. " + describe_group_searches(shown_groups, counts)}, true,
        reasons);
  }
  return render_run_status(
      {std::format("{} of {} did not converge", format_with_commas(counts.unconverged_count),
                   format_count(counts.total_count, "group")),
       "Do not rely on their estimates. No group affects another."},
      false, reasons);
}

std::string render_group_rows(const Result& group) {
  constexpr std::size_t max_error_length = 400;
  const std::string label = render_name_cell(group.group.value_or(""));
  if (!group.error.empty()) {
    return std::format(R"(<tr class="bad">{}<td class="name" colspan="{}">Failed: {}</td></tr>)",
                       label, statistic_headings.size() + 3,
                       escape_and_truncate(group.error, max_error_length));
  }
  std::string rows;
  for (const Summary& summary : get_shown_summaries(group)) {
    rows +=
        std::format("<tr{}>{}<td class=\"name\">{}</td>{}{}</tr>\n",
                    group.converged ? "" : R"( class="bad")", label, group.converged ? "yes" : "no",
                    render_name_cell(summary.name), render_statistic_cells(summary));
  }
  return rows;
}

std::string render_groups_table(std::span<const Result> shown_groups) {
  std::string rows;
  bool has_heavy_tails = false;
  for (const Result& group : shown_groups) {
    rows += render_group_rows(group);
    has_heavy_tails |= std::ranges::any_of(get_shown_summaries(group), is_heavy_tailed);
  }
  return render_summary_table(std::array<std::string_view, 3>{"group", "converged", "name"}, rows,
                              has_heavy_tails);
}

std::string describe_selection(std::size_t shown_count, std::size_t group_count,
                               std::size_t quantity_count) {
  std::string text = shown_count < group_count ? std::format("{} of the {}, any that failed first.",
                                                             format_with_commas(shown_count),
                                                             format_count(group_count, "group"))
                                               : "Every group.";
  if (quantity_count > max_group_quantity_count) {
    text += std::format(" The first {} of the {} quantities.", max_group_quantity_count,
                        format_with_commas(quantity_count));
  }
  return text;
}

}  // namespace
}  // namespace output

std::string render_groups_report(std::span<const Result> shown_groups, const GroupCounts& counts,
                                 std::string_view title) {
  using namespace output;
  std::string html =
      render_groups_status(shown_groups, counts) +
      render_summary_statistics(std::array<SummaryStatistic, 3>{
          {{format_with_commas(counts.total_count), "groups"},
           {format_with_commas(counts.finished_count - counts.unconverged_count), "converged"},
           {format_with_commas(counts.unconverged_count), "not converged"}}});
  if (shown_groups.empty()) return render_page(title, "", html);

  // Quantity names come from the group with the most summaries, because a failed group has none.
  const Result& example = *std::ranges::max_element(
      shown_groups, {}, [](const Result& group) { return group.summaries.size(); });
  std::string plots;
  for (std::size_t i = 0; i < get_shown_summaries(example).size(); ++i) {
    const std::string& name = example.summaries[i].name;
    plots += render_figure(name, render_interval_plot(shown_groups, i, name));
  }
  const std::string selection =
      describe_selection(shown_groups.size(), counts.total_count, example.summaries.size());
  html += render_section("Summary", selection, render_groups_table(shown_groups));
  html += render_group_modes(shown_groups, counts);
  html += render_section("Intervals",
                         "Each of those groups, in order of its median (the dot), with a line from "
                         "5% to 95%. Red did not converge. Point at one for its label.",
                         plots);
  return render_page(title, describe_settings(example), html);
}

}  // namespace hastings
