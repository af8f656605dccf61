#include "host/output/report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <numeric>
#include <vector>

#include "host/output/html.hpp"
#include "host/output/messages.hpp"
#include "host/output/mode_table.hpp"
#include "host/output/number_format.hpp"
#include "host/output/plots.hpp"
#include "host/output/quantities.hpp"
#include "host/support/text.hpp"

namespace hastings {
namespace output {
namespace {

// These limits bound the page size, regardless of the number of quantities.
constexpr std::size_t max_table_row_count = 1000;
constexpr std::size_t max_marginal_count = 120;
constexpr std::size_t max_corner_quantity_count = 8;
constexpr std::size_t max_trace_count = 23;  // 24 with the log density: no partial row.
constexpr std::size_t max_autocorrelation_count = 25;

/// A model with at most this many quantities has wide panels.
constexpr std::size_t max_wide_panel_count = 3;

/// Returns the ESS. If that is undefined, returns 0 for a quantity that varies, so that it ranks
/// worst, and infinity for a constant.
double get_mixing_score(const Summary& summary) {
  if (!std::isnan(summary.ess)) return summary.ess;
  return summary.sd > 0 ? 0 : HUGE_VAL;
}

/// Returns at most `max_count` quantity indices, in ascending order. A quarter have the lowest
/// mixing scores. The rest are the first elements of every variable, so that one long vector cannot
/// exclude the other variables.
std::vector<std::size_t> select_quantities(const Result& result, std::size_t max_count) {
  std::vector<std::size_t> element_indices;
  for (const Variable& variable : result.variables) {
    for (std::size_t i = 0; i < variable.size; ++i) element_indices.push_back(i);
  }
  std::vector<std::size_t> selected(element_indices.size());
  std::ranges::iota(selected, 0UZ);
  if (selected.size() <= max_count) return selected;

  if (!result.summaries.empty()) {
    std::ranges::stable_sort(selected, {},
                             [&](std::size_t i) { return get_mixing_score(result.summaries[i]); });
  }
  std::ranges::sort(selected.begin() + max_count / 4, selected.end(), {},
                    [&](std::size_t i) { return std::pair(element_indices[i], i); });
  selected.resize(max_count);
  std::ranges::sort(selected);
  return selected;
}

class RunReport {
 public:
  explicit RunReport(const Result& result) : result_(result), names_(get_quantity_names(result)) {}

  [[nodiscard]] std::string render_statistics(std::uint64_t stored_draw_count) const {
    return render_summary_statistics(
        std::array<SummaryStatistic, 7>{{{format_with_commas(result_.chains), "chains"},
                                         {format_with_commas(result_.warmup), "warm-up steps"},
                                         {format_with_commas(result_.steps), "steps per chain"},
                                         {format_percent(result_.acceptance_rate), "accepted"},
                                         {format_ess(get_min_ess(result_)), "least ESS"},
                                         {format_rhat(get_max_rhat(result_)), "greatest R-hat"},
                                         {format_with_commas(stored_draw_count), "draws stored"}}});
  }

  [[nodiscard]] std::string render_table() const {
    std::string rows;
    bool has_heavy_tails = false;
    for (const std::size_t quantity_index : select_summarised_quantities(max_table_row_count)) {
      const Summary& summary = result_.summaries[quantity_index];
      rows += "<tr>" + render_name_cell(summary.name) + render_statistic_cells(summary) + "</tr>\n";
      has_heavy_tails |= is_heavy_tailed(summary);
    }
    const std::string caption = std::format(
        "From all {} kept, whether stored or not. MCSE is the Monte Carlo error of the mean, ESS "
        "is the number of independent draws that these are worth, and R-hat is near 1 when the "
        "chains agree. The tail ESS is the smaller ESS of q05 and q95.",
        format_count(result_.chains * (result_.steps / result_.thin), "draw"));
    return render_section(
        "Summary", caption + describe_omission(max_table_row_count),
        render_summary_table(std::array<std::string_view, 1>{"name"}, rows, has_heavy_tails) +
            render_list(describe_details(result_)));
  }

  [[nodiscard]] std::string render_modes() const {
    if (!has_several_modes(result_)) return "";
    const ModeTable table = make_mode_table(result_);
    return render_section("Modes", table.caption, render_text_table(table.rows));
  }

  [[nodiscard]] std::string render_marginals() const {
    std::string html;
    for (const std::size_t quantity_index : select_summarised_quantities(max_marginal_count)) {
      html += render_figure(names_[quantity_index],
                            render_marginal_plot(result_.summaries[quantity_index]));
    }
    return render_section("Marginal distributions",
                          "The dot is the median, and the line runs from 5% to 95%." +
                              describe_omission(max_marginal_count),
                          render_panels(html, names_.size() <= max_wide_panel_count));
  }

  [[nodiscard]] std::string render_corner() const {
    return render_section(
        "Corner plot",
        "Draws of each pair of quantities." + describe_omission(max_corner_quantity_count),
        render_corner_plot(result_, select_summarised_quantities(max_corner_quantity_count)));
  }

  [[nodiscard]] std::string render_traces() const {
    std::string html =
        render_figure("log density", render_trace_plot(result_, names_.size(), "log density"));
    for (const std::size_t quantity_index : select_quantities(result_, max_trace_count)) {
      html += render_figure(names_[quantity_index],
                            render_trace_plot(result_, quantity_index, names_[quantity_index]));
    }
    std::string caption = "A few chains, against the step.";
    if (!result_.warmup_trace.values.empty()) {
      caption += " Warm-up (burn-in) is shaded and has its own scale; its draws were discarded.";
    }
    return render_section("Traces", caption + describe_omission(max_trace_count),
                          render_panels(html, true));
  }

  [[nodiscard]] std::string render_autocorrelations() const {
    const Draws& draws = result_.draws;
    if (draws.size() < 2) return "";
    std::string html;
    for (const std::size_t quantity_index : select_quantities(result_, max_autocorrelation_count)) {
      html +=
          render_figure(names_[quantity_index],
                        render_autocorrelation_plot(draws, quantity_index, names_[quantity_index]));
    }
    const std::string caption = std::format(
        "Against the lag in steps, from {} of {}, {} apart. The sooner it falls to 0, the better.",
        format_count(draws.size() * draws.chains, "draw"), format_count(draws.chains, "chain"),
        format_count(draws.steps[1] - draws.steps[0], "step"));
    return render_section("Autocorrelation", caption + describe_omission(max_autocorrelation_count),
                          render_panels(html, names_.size() <= max_wide_panel_count));
  }

 private:
  static std::string render_panels(const std::string& html, bool is_wide) {
    if (html.empty()) return "";
    return std::format(R"(<div class="panels{}">{}</div>)", is_wide ? " wide" : "", html);
  }

  [[nodiscard]] std::vector<std::size_t> select_summarised_quantities(std::size_t max_count) const {
    return result_.summaries.empty() ? std::vector<std::size_t>{}
                                     : select_quantities(result_, max_count);
  }

  [[nodiscard]] std::string describe_omission(std::size_t max_count) const {
    if (names_.size() <= max_count) return "";
    return std::format(" This shows {} of the {} quantities, among them those that mix worst.",
                       format_with_commas(max_count), format_with_commas(names_.size()));
  }

  const Result& result_;
  std::vector<std::string> names_;
};

}  // namespace
}  // namespace output

std::string render_run_report(const Result& result, std::string_view title,
                              std::uint64_t stored_draw_count) {
  const output::RunReport report(result);
  const bool is_success = result.converged && !result.interrupted;
  return output::render_page(
      title, output::describe_settings(result),
      output::render_run_status(output::get_run_status(result), is_success, result.warnings) +
          report.render_statistics(stored_draw_count) + report.render_table() +
          report.render_modes() + report.render_marginals() + report.render_corner() +
          report.render_traces() + report.render_autocorrelations());
}

}  // namespace hastings
