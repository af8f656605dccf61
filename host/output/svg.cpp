#include "host/output/svg.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <iterator>

#include "host/output/html.hpp"
#include "host/output/number_format.hpp"

namespace hastings::output {
namespace {

constexpr std::size_t max_description_length = 120;
constexpr double pixels_per_digit = 6.8;

std::vector<Tick> make_ticks_with_step(Extent extent, double step) {
  std::vector<Tick> ticks;
  const double first = std::ceil(extent.low / step);
  const double count = std::floor(extent.high / step) - first + 1;
  for (int i = 0; i < count; ++i) {
    const double value = (first + i) * step;
    ticks.push_back({value, format_to_decimal_exponent(value, get_decimal_exponent(step))});
  }
  return ticks;
}

}  // namespace

void Extent::include(double value) {
  if (!std::isfinite(value)) return;
  low = std::fmin(low, value);
  high = std::fmax(high, value);
}

Extent Extent::add_padding(double fraction) const {
  if (!std::isfinite(low) || !std::isfinite(high)) return {-1, 1};
  // The draws of an improper target can be so large that high - low would overflow.
  constexpr double max_magnitude = 1e300;
  constexpr double min_relative_length = 1e-14;
  const double from = std::clamp(low, -max_magnitude, max_magnitude);
  const double to = std::clamp(high, -max_magnitude, max_magnitude);
  const bool has_length =
      to - from > std::max(min_relative_length * std::abs(from), 1 / max_magnitude);
  const double margin = has_length ? fraction * (to - from) : std::max(1.0, std::abs(from) / 10);
  return {from - margin, to + margin};
}

Extent Extent::clamp_near(Extent core) const {
  if (std::isnan(core.low)) return *this;
  constexpr double max_extension_fraction = 0.75;
  const Extent limits = core.add_padding(max_extension_fraction);
  core.include(std::clamp(low, limits.low, limits.high));
  core.include(std::clamp(high, limits.low, limits.high));
  return core;
}

double Scale::operator()(double value) const {
  const double fraction = (value - values.low) / (values.high - values.low);
  return std::lerp(from, to, fraction > 0 ? std::min(fraction, 1.0) : 0.0);
}

std::vector<Tick> make_ticks(Extent extent, std::size_t max_count, double min_step) {
  const double finest_step = std::max((extent.high - extent.low) / (max_count + 1), min_step);
  if (!std::isnormal(finest_step)) return {};
  const double unit = std::pow(10.0, get_decimal_exponent(finest_step));
  for (const double multiple : {1, 2, 5, 10}) {
    if (multiple * unit < finest_step) continue;
    if (auto ticks = make_ticks_with_step(extent, multiple * unit); ticks.size() <= max_count)
      return ticks;
  }
  return make_ticks_with_step(extent, 20 * unit);
}

double compute_label_width(const std::vector<Tick>& ticks) {
  constexpr double gap = 8;
  std::size_t max_length = 0;
  for (const Tick& tick : ticks) max_length = std::max(max_length, tick.label.size());
  return pixels_per_digit * max_length + gap;
}

SvgPath& SvgPath::add_command(char command, double x, double y) {
  // Formatting tenths of a pixel as integers is several times faster than formatting doubles.
  const long x_tenths = std::lround(10 * x);
  const long y_tenths = std::lround(10 * y);
  std::format_to(std::back_inserter(commands_), "{}{}.{} {}.{}", command, x_tenths / 10,
                 x_tenths % 10, y_tenths / 10, y_tenths % 10);
  return *this;
}

SvgPath& SvgPath::move_to(double x, double y) { return add_command('M', x, y); }

SvgPath& SvgPath::line_to(double x, double y) { return add_command('L', x, y); }

SvgPath& SvgPath::add_point(double x, double y) {
  move_to(x, y).commands_ += "h0";
  return *this;
}

SvgPath& SvgPath::add_rectangle(double left, double top, double right, double bottom) {
  return move_to(left, bottom).line_to(left, top).line_to(right, top).line_to(right, bottom);
}

Svg::Svg(double width, double height, std::string_view description)
    : markup_(std::format(R"(<svg viewBox="0 0 {0:.0f} {1:.0f}" width="{0:.0f}" )"
                          R"(height="{1:.0f}" role="img" aria-label="{2}">)",
                          width, height,
                          escape_and_truncate(description, max_description_length))) {}

void Svg::draw_path(std::string_view css_class, const SvgPath& path) {
  if (path.get_commands().empty()) return;
  markup_ += std::format(R"(<path class="{}" d="{}"/>)", css_class, path.get_commands());
}

void Svg::draw_text(std::string_view css_class, double x, double y, std::string_view html,
                    int rotation_degrees) {
  const std::string transform =
      rotation_degrees == 0
          ? ""
          : std::format(R"svg( transform="rotate({} {:.1f} {:.1f})")svg", rotation_degrees, x, y);
  markup_ += std::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}"{}>{}</text>)", css_class, x, y,
                         transform, html);
}

void Svg::draw_x_axis(const Scale& x, double y, double min_step) {
  constexpr double pixels_per_tick = 36;
  const auto max_count = static_cast<std::size_t>(std::max(3.0, (x.to - x.from) / pixels_per_tick));
  SvgPath axis;
  axis.move_to(x.from, y).line_to(x.to, y);
  double min_label_left = 0;
  for (const Tick& tick : make_ticks(x.values, max_count, min_step)) {
    const double tick_x = x(tick.value);
    axis.move_to(tick_x, y).line_to(tick_x, y + 3);
    // Omit a label that would overlap the previous label or the adjacent plot.
    constexpr double max_overhang = 5;
    const double half_width = pixels_per_digit * tick.label.size() / 2;
    if (tick_x - half_width < std::max(min_label_left, x.from - max_overhang) ||
        tick_x + half_width > x.to + max_overhang)
      continue;
    draw_text("tick", tick_x, y + tick_label_offset, tick.label);
    min_label_left = tick_x + half_width + pixels_per_digit;
  }
  draw_path("axis", axis);
}

void Svg::draw_y_axis(const Scale& y, const std::vector<Tick>& ticks, double left, double right) {
  SvgPath grid;
  for (const Tick& tick : ticks) {
    grid.move_to(left, y(tick.value)).line_to(right, y(tick.value));
    draw_text("end", left - 5, y(tick.value) + 4, tick.label);
  }
  draw_path("grid", grid);
}

}  // namespace hastings::output
