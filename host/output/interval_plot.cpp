// The plot of one quantity's posterior interval in each group.

#include <algorithm>
#include <cmath>
#include <format>
#include <vector>

#include "host/output/html.hpp"
#include "host/output/plots.hpp"

namespace hastings::output {
namespace {

struct GroupInterval {
  const Result* result = nullptr;
  const Summary* summary = nullptr;
};

std::vector<GroupInterval> get_intervals_by_median(std::span<const Result> groups,
                                                   std::size_t quantity_index) {
  std::vector<GroupInterval> intervals;
  for (const Result& group : groups) {
    if (quantity_index < group.summaries.size() &&
        !std::isnan(group.summaries[quantity_index].q50)) {
      intervals.push_back({&group, &group.summaries[quantity_index]});
    }
  }
  std::ranges::stable_sort(intervals, {},
                           [](GroupInterval interval) { return interval.summary->q50; });
  return intervals;
}

/// An unconverged group may have extreme quantiles, so it widens the axis by a limited amount.
Extent compute_interval_extent(const std::vector<GroupInterval>& intervals) {
  constexpr double padding_fraction = 0.04;
  Extent full_extent;
  Extent converged_extent;
  for (const GroupInterval& interval : intervals) {
    for (const double endpoint : {interval.summary->q05, interval.summary->q95}) {
      full_extent.include(endpoint);
      if (interval.result->converged) converged_extent.include(endpoint);
    }
  }
  return full_extent.clamp_near(converged_extent).add_padding(padding_fraction);
}

}  // namespace

std::string render_interval_plot(std::span<const Result> groups, std::size_t quantity_index,
                                 std::string_view name) {
  const std::vector<GroupInterval> intervals = get_intervals_by_median(groups, quantity_index);
  if (intervals.empty()) return "";
  constexpr std::size_t max_labelled_count = 50;
  constexpr double width = 1050;
  constexpr double min_left = 56;
  constexpr double top = 8;
  constexpr double bottom = 180;
  constexpr double label_height = 76;
  constexpr std::size_t max_tick_count = 5;
  constexpr std::size_t max_axis_label_length = 12;
  const bool is_labelled = intervals.size() <= max_labelled_count;

  const Scale y{compute_interval_extent(intervals), bottom, top};
  const auto ticks = make_ticks(y.values, max_tick_count);
  const Scale x{
      {-0.5, intervals.size() - 0.5}, std::max(min_left, compute_label_width(ticks)), width - 4};
  Svg svg(width, y.from + (is_labelled ? label_height : top),
          std::format("{} in each group", name));
  svg.draw_y_axis(y, ticks, x.from, x.to);
  for (std::size_t i = 0; i < intervals.size(); ++i) {
    const Result& result = *intervals[i].result;
    const Summary& summary = *intervals[i].summary;
    const std::string label = result.group.value_or("");
    svg.append_markup(std::format(R"(<g class="{} {}"><title>{}</title>)",
                                  is_labelled ? "" : "dense", result.converged ? "" : "bad",
                                  escape_and_truncate(label, max_label_length)));
    svg.draw_path("interval",
                  SvgPath().move_to(x(i), y(summary.q05)).line_to(x(i), y(summary.q95)));
    svg.draw_path("point", SvgPath().add_point(x(i), y(summary.q50)));
    if (is_labelled)
      svg.draw_text("end", x(i) + 3, y.from + 12, escape_and_truncate(label, max_axis_label_length),
                    -45);
    svg.append_markup("</g>");
  }
  return svg.render();
}

}  // namespace hastings::output
