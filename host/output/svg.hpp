// A minimal SVG builder for the report's plots. `css_class` names classes in `report_style`.
#pragma once

#include <cstddef>
#include <hastings/result.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hastings::output {

/// The height in pixels of an x axis with its tick labels.
inline constexpr double x_axis_height = 20;

/// The distance in pixels from an x axis to the baseline of its tick labels.
inline constexpr double tick_label_offset = 15;

/// The smallest interval that contains all finite values passed to `include`.
struct Extent {
  double low = undefined;
  double high = undefined;

  void include(double value);
  [[nodiscard]] bool contains(double value) const { return value >= low && value <= high; }
  /// Returns this interval widened at each end by `fraction` of its length. The result has a
  /// positive length even if this interval is empty or a single point.
  [[nodiscard]] Extent add_padding(double fraction) const;
  /// Returns `core` extended towards this interval, by at most 75% of its length at each end.
  [[nodiscard]] Extent clamp_near(Extent core) const;
};

/// Maps `values` linearly to the pixel range [`from`, `to`], clamping values outside it.
struct Scale {
  Extent values;
  double from = 0;
  double to = 0;

  [[nodiscard]] double operator()(double value) const;
};

struct Tick {
  double value = 0;
  std::string label;
};

/// Returns at most `max_count` (3 or more) ticks within `extent`. Their step is 1, 2 or 5 times a
/// power of ten, and at least `min_step`.
std::vector<Tick> make_ticks(Extent extent, std::size_t max_count, double min_step = 0);

/// Returns the width in pixels of the longest label, plus a gap.
double compute_label_width(const std::vector<Tick>& ticks);

/// Coordinates are in pixels, and never negative.
class SvgPath {
 public:
  SvgPath& move_to(double x, double y);
  SvgPath& line_to(double x, double y);
  SvgPath& add_point(double x, double y);
  SvgPath& add_rectangle(double left, double top, double right, double bottom);

  [[nodiscard]] const std::string& get_commands() const { return commands_; }

 private:
  SvgPath& add_command(char command, double x, double y);

  std::string commands_;
};

class Svg {
 public:
  /// `description` is for screen readers.
  Svg(double width, double height, std::string_view description);

  void draw_path(std::string_view css_class, const SvgPath& path);
  void draw_text(std::string_view css_class, double x, double y, std::string_view html,
                 int rotation_degrees = 0);
  void append_markup(std::string_view html) { markup_ += html; }

  /// Draws as many tick labels as fit without overlapping.
  void draw_x_axis(const Scale& x, double y, double min_step = 0);
  /// Draws a grid line from `left` to `right` at each tick.
  void draw_y_axis(const Scale& y, const std::vector<Tick>& ticks, double left, double right);

  [[nodiscard]] std::string render() const { return markup_ + "</svg>"; }

 private:
  std::string markup_;
};

}  // namespace hastings::output
