// Plots of the univariate and pairwise marginal distributions.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "host/output/html.hpp"
#include "host/output/plots.hpp"

namespace hastings::output {
namespace {

/// An integer with a wider range is plotted as a histogram, because its bars would be too thin.
constexpr double max_integer_bar_range = 120;

Extent compute_visited_extent(const Summary& summary) {
  Extent visited;
  for (const ValueProbability& entry : summary.probabilities) {
    visited.include(static_cast<double>(entry.value));
  }
  return visited;
}

bool has_bar_per_value(const Summary& summary) {
  const Extent visited = compute_visited_extent(summary);
  return visited.high - visited.low <= max_integer_bar_range;
}

double get_min_tick_step(const Summary& summary) { return summary.probabilities.empty() ? 0 : 1; }

SvgPath make_value_bars(const Summary& summary, const Scale& x, double top, double bottom) {
  constexpr double half_bar_width = 0.42;
  const auto mode = std::ranges::max(summary.probabilities, {}, &ValueProbability::probability);
  const Scale y{{0, mode.probability}, bottom, top};
  SvgPath bars;
  for (const ValueProbability& entry : summary.probabilities) {
    bars.add_rectangle(x(entry.value - half_bar_width), y(entry.probability),
                       x(entry.value + half_bar_width), bottom);
  }
  return bars;
}

SvgPath make_histogram_outline(const Histogram& histogram, const Scale& x, double top,
                               double bottom) {
  SvgPath outline;
  if (histogram.shares.empty()) return outline;
  const Scale y{{0, std::ranges::max(histogram.shares)}, bottom, top};
  const Scale edge_scale{
      {0, static_cast<double>(histogram.shares.size())}, x(histogram.lower), x(histogram.upper)};
  outline.move_to(edge_scale.from, bottom);
  for (std::size_t bin = 0; bin < histogram.shares.size(); ++bin) {
    const double height = y(histogram.shares[bin]);
    outline.line_to(edge_scale(bin), height).line_to(edge_scale(bin + 1), height);
  }
  outline.line_to(edge_scale.to, bottom);
  return outline;
}

struct CornerAxis {
  std::size_t column = 0;
  Scale scale;
};

void draw_scatter(Svg& svg, const Draws& draws, std::size_t max_point_count, const CornerAxis& x,
                  const CornerAxis& y) {
  // Opacity accumulates across SVG paths but not within one, so showing density requires several.
  std::array<SvgPath, 8> layers;
  const std::size_t row_count = draws.size() * draws.chains;
  const std::size_t point_count = std::min(row_count, max_point_count);
  for (std::size_t point = 0; point < point_count; ++point) {
    const std::size_t draw = point * draws.size() / point_count;
    const double x_value = draws(draw, point % draws.chains, x.column);
    const double y_value = draws(draw, point % draws.chains, y.column);
    if (x.scale.values.contains(x_value) && y.scale.values.contains(y_value)) {
      layers[point % layers.size()].add_point(x.scale(x_value), y.scale(y_value));
    }
  }
  for (const SvgPath& layer : layers) svg.draw_path("cloud", layer);
}

}  // namespace

Extent compute_marginal_extent(const Summary& summary) {
  constexpr double integer_margin = 0.6;
  constexpr double padding_fraction = 0.02;
  if (has_bar_per_value(summary)) {
    const Extent visited = compute_visited_extent(summary);
    return Extent{visited.low - integer_margin, visited.high + integer_margin}.add_padding(0);
  }
  Extent extent;
  for (const double value :
       {summary.histogram.lower, summary.histogram.upper, summary.q05, summary.q95}) {
    extent.include(value);
  }
  return extent.add_padding(padding_fraction);
}

void draw_marginal(Svg& svg, const Summary& summary, const Scale& x, double top, double bottom) {
  svg.draw_path("bars", has_bar_per_value(summary)
                            ? make_value_bars(summary, x, top, bottom)
                            : make_histogram_outline(summary.histogram, x, top, bottom));
}

std::string render_marginal_plot(const Summary& summary) {
  if (summary.histogram.shares.empty() && std::isnan(summary.q50)) return "";
  constexpr double width = 200;
  constexpr double baseline = 88;
  Svg svg(width, baseline + x_axis_height, "Distribution of " + summary.name);
  const Scale x{compute_marginal_extent(summary), 5, width - 5};
  draw_marginal(svg, summary, x, 4, baseline);
  svg.draw_x_axis(x, baseline, get_min_tick_step(summary));
  if (!std::isnan(summary.q50)) {
    const double interval_y = baseline - 6;
    svg.draw_path(
        "interval",
        SvgPath().move_to(x(summary.q05), interval_y).line_to(x(summary.q95), interval_y));
    svg.draw_path("point", SvgPath().add_point(x(summary.q50), interval_y));
  }
  return svg.render();
}

std::string render_corner_plot(const Result& result,
                               std::span<const std::size_t> quantity_indices) {
  const std::size_t quantity_count = quantity_indices.size();
  if (quantity_count < 2 || result.draws.values.empty()) return "";
  constexpr double gap = 10;
  constexpr double name_margin = 20;
  constexpr double max_panel_pitch = 280;
  constexpr double max_grid_size = 990;
  constexpr std::size_t max_points_per_panel = 4000;
  constexpr std::size_t max_total_points = 36000;
  constexpr double pixels_per_character = 8;
  constexpr std::size_t max_tick_count = 4;
  const double panel_size = std::min(max_panel_pitch, max_grid_size / quantity_count) - gap;
  const std::size_t pair_count = quantity_count * (quantity_count - 1) / 2;
  const std::size_t points_per_panel =
      std::min(max_points_per_panel, max_total_points / pair_count);
  const auto max_name_length = static_cast<std::size_t>(panel_size / pixels_per_character);

  std::vector<std::vector<Tick>> ticks;
  double left = 0;
  for (const std::size_t quantity_index : quantity_indices) {
    const Summary& summary = result.summaries[quantity_index];
    ticks.push_back(
        make_ticks(compute_marginal_extent(summary), max_tick_count, get_min_tick_step(summary)));
    left = std::max(left, name_margin + compute_label_width(ticks.back()));
  }
  const auto get_panel_offset = [&](std::size_t panel) { return gap + panel * (panel_size + gap); };
  const double bottom = get_panel_offset(quantity_count) - gap;
  Svg svg(left + get_panel_offset(quantity_count), bottom + 2 * name_margin, "Corner plot");

  for (std::size_t column = 0; column < quantity_count; ++column) {
    const Summary& summary = result.summaries[quantity_indices[column]];
    const double panel_left = left + get_panel_offset(column) - gap;
    const Scale x{compute_marginal_extent(summary), panel_left, panel_left + panel_size};
    draw_marginal(svg, summary, x, get_panel_offset(column), get_panel_offset(column) + panel_size);
    svg.draw_x_axis(x, bottom, get_min_tick_step(summary));
    svg.draw_text("label", panel_left + panel_size / 2, bottom + 35,
                  escape_and_truncate(summary.name, max_name_length));

    for (std::size_t row = column + 1; row < quantity_count; ++row) {
      const Summary& row_summary = result.summaries[quantity_indices[row]];
      const Scale y{compute_marginal_extent(row_summary), get_panel_offset(row) + panel_size,
                    get_panel_offset(row)};
      svg.draw_path("shade", SvgPath().add_rectangle(x.from, y.to, x.to, y.from));
      draw_scatter(svg, result.draws, points_per_panel, {quantity_indices[column], x},
                   {quantity_indices[row], y});
      if (column > 0) continue;
      svg.draw_y_axis(y, ticks[row], left - 3, left);
      svg.draw_text("label", 12, y.to + panel_size / 2,
                    escape_and_truncate(row_summary.name, max_name_length), -90);
    }
  }
  return svg.render();
}

}  // namespace hastings::output
