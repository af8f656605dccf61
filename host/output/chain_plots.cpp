// Trace plots and autocorrelation plots.

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <vector>

#include "host/output/plots.hpp"

namespace hastings::output {
namespace {

constexpr std::size_t traced_chain_count = 4;

/// Calls `visit(step, value)` for evenly spaced draws of `chain`, skipping non-finite values.
template <class Visit>
void for_each_trace_point(const Draws& draws, std::size_t chain, std::size_t column, Visit visit) {
  constexpr std::size_t max_point_count = 160;
  if (chain >= draws.chains) return;
  const std::size_t point_count = std::min(draws.size(), max_point_count);
  for (std::size_t point = 0; point < point_count; ++point) {
    const std::size_t draw = point * (draws.size() - 1) / std::max<std::size_t>(point_count - 1, 1);
    const double value = draws(draw, chain, column);
    if (std::isfinite(value)) visit(static_cast<double>(draws.steps[draw]), value);
  }
}

Extent compute_trace_extent(const Draws& draws, std::size_t column) {
  Extent extent;
  for (std::size_t chain = 0; chain < traced_chain_count; ++chain) {
    for_each_trace_point(draws, chain, column,
                         [&](double, double value) { extent.include(value); });
  }
  return extent;
}

void draw_traces(Svg& svg, const Draws& draws, std::size_t column, const Scale& x, const Scale& y) {
  for (std::size_t chain = 0; chain < traced_chain_count; ++chain) {
    SvgPath path;
    for_each_trace_point(draws, chain, column, [&](double step, double value) {
      if (path.get_commands().empty()) path.move_to(x(step), y(value));
      path.line_to(x(step), y(value));
    });
    svg.draw_path(std::format("chain chain{}", chain), path);
  }
}

/// Returns the autocorrelations of `column` at lags of 0, 1, ... draws, or none if it is constant.
/// Values are centred on the mean of all chains, so that a between-chain difference appears as a
/// correlation that does not decay.
std::vector<double> compute_autocorrelations(const Draws& draws, std::size_t column) {
  constexpr std::size_t max_lag = 40;
  const std::size_t lag_count = std::min(max_lag, draws.size() / 2);
  std::vector<double> values(draws.size() * draws.chains);
  if (lag_count == 0 || values.empty()) return {};
  for (std::size_t row = 0; row < values.size(); ++row) {
    // Subtracting the first value makes a constant exactly 0, regardless of rounding in the mean.
    values[row] = draws.values[row * draws.columns + column] - draws.values[column];
  }
  const double mean = std::reduce(values.begin(), values.end()) / values.size();
  for (double& value : values) value -= mean;

  const auto compute_autocovariance = [&](std::size_t lag) {
    const std::size_t shift = lag * draws.chains;
    return std::transform_reduce(values.begin() + shift, values.end(), values.begin(), 0.0) /
           (values.size() - shift);
  };
  const double variance = compute_autocovariance(0);
  if (!std::isnormal(variance)) return {};
  std::vector<double> correlations(lag_count + 1);
  for (std::size_t lag = 0; lag <= lag_count; ++lag)
    correlations[lag] = compute_autocovariance(lag) / variance;
  return correlations;
}

}  // namespace

std::string render_trace_plot(const Result& result, std::size_t column, std::string_view name) {
  const bool has_warmup = !result.warmup_trace.values.empty();
  const bool has_draws = !result.draws.values.empty();
  if (!has_warmup && !has_draws) return "";

  constexpr double right = 334;
  constexpr double min_left = 34;
  constexpr double top = 6;
  constexpr double bottom = 112;
  constexpr double padding_fraction = 0.02;
  constexpr std::size_t max_tick_count = 4;
  constexpr double shared_warmup_fraction = 0.35;
  // The y axis excludes distant initial values, which would compress the other draws to a line.
  const Extent visible_extent = compute_trace_extent(result.warmup_trace, column)
                                    .clamp_near(compute_trace_extent(result.draws, column));
  const Scale y{visible_extent.add_padding(padding_fraction), bottom, top};
  const auto ticks = make_ticks(y.values, max_tick_count);
  const double left = std::max(min_left, compute_label_width(ticks));
  // Warm-up and sampling have separate x scales, because their lengths may differ greatly.
  const double warmup_fraction =
      has_warmup && has_draws ? shared_warmup_fraction : static_cast<double>(has_warmup);
  const double divider_x = std::lerp(left, right, warmup_fraction);

  Svg svg(right + 6, y.from + x_axis_height, std::format("Trace of {}", name));
  if (has_warmup) svg.draw_path("shade", SvgPath().add_rectangle(left, y.to, divider_x, y.from));
  svg.draw_y_axis(y, ticks, left, right);
  if (has_warmup) {
    const auto& steps = result.warmup_trace.steps;
    const Extent step_extent{static_cast<double>(steps.front()), static_cast<double>(steps.back())};
    draw_traces(svg, result.warmup_trace, column, {step_extent, left, divider_x}, y);
    svg.draw_text("tick", (left + divider_x) / 2, y.from + tick_label_offset, "warm-up");
  }
  if (has_draws) {
    const Scale x{{0, static_cast<double>(result.draws.steps.back())}, divider_x, right};
    draw_traces(svg, result.draws, column, x, y);
    svg.draw_x_axis(x, y.from, 1);
    if (has_warmup)
      svg.draw_path("divider", SvgPath().move_to(divider_x, y.to).line_to(divider_x, y.from));
  }
  return svg.render();
}

std::string render_autocorrelation_plot(const Draws& draws, std::size_t column,
                                        std::string_view name) {
  const std::vector<double> correlations = compute_autocorrelations(draws, column);
  if (correlations.empty()) return "";

  constexpr double left = 30;
  constexpr double right = 195;
  constexpr double top = 6;
  constexpr double bottom = 88;
  constexpr double half_bar_width = 0.35;  // In lags.
  const auto steps_per_draw = static_cast<double>(draws.steps[1] - draws.steps[0]);
  const Scale x{{-steps_per_draw / 2, (correlations.size() - 0.5) * steps_per_draw}, left, right};
  const Scale y{{std::clamp(std::ranges::min(correlations), -1.0, -0.1), 1}, bottom, top};
  Svg svg(x.to + 5, y.from + x_axis_height, std::format("Autocorrelation of {}", name));
  svg.draw_y_axis(y, {{0, "0"}, {0.5, "0.5"}, {1, "1"}}, x.from, x.to);
  SvgPath bars;
  for (std::size_t lag = 0; lag < correlations.size(); ++lag) {
    bars.add_rectangle(x((lag - half_bar_width) * steps_per_draw), y(correlations[lag]),
                       x((lag + half_bar_width) * steps_per_draw), y(0));
  }
  svg.draw_path("solid", bars);
  svg.draw_x_axis(x, y.from, 1);
  return svg.render();
}

}  // namespace hastings::output
