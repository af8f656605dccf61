#include "host/output/group_table.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <iterator>
#include <string_view>

#include "host/output/mode_table.hpp"
#include "host/output/number_format.hpp"
#include "host/output/quantities.hpp"
#include "host/support/text.hpp"

namespace hastings {
namespace output {
namespace {

/// Column widths are fixed before any statistic is known. A wider value shifts the rest of its row.
class GroupTableFormatter {
 public:
  GroupTableFormatter(std::size_t label_width, const Result& result)
      : label_width_(std::max(label_width, label_heading.size())) {
    for (const std::string& name : get_quantity_names(result)) {
      name_width_ = std::max(name_width_, get_display_width(make_printable(name)));
    }
  }

  [[nodiscard]] std::string format_header() const {
    return format_row(label_heading, name_heading, statistic_headings, "converged");
  }

  template <class Cells>
  [[nodiscard]] std::string format_row(std::string_view label, std::string_view name,
                                       const Cells& cells, std::string_view converged) const {
    std::string text = std::format("{:{}}  {:{}}", label, label_width_, name, name_width_);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      std::format_to(std::back_inserter(text), " {:>{}}", cells[i], statistic_widths[i]);
    }
    return std::format("{}  {}\n", text, converged);
  }

  [[nodiscard]] std::string format_text_row(std::string_view label, std::string_view text) const {
    return std::format("{:{}}  {}\n", label, label_width_, text);
  }

 private:
  static constexpr std::string_view label_heading = "group";
  static constexpr std::string_view name_heading = "name";
  static constexpr std::array<int, statistic_headings.size()> statistic_widths{10, 10, 10, 10,
                                                                               10, 8,  9,  6};
  std::size_t label_width_;
  std::size_t name_width_ = name_heading.size();
};

}  // namespace
}  // namespace output

std::string format_group_table_header(std::size_t label_width, const Result& example) {
  return output::GroupTableFormatter(label_width, example).format_header();
}

std::string format_group_table_rows(std::size_t label_width, const Result& result) {
  const output::GroupTableFormatter formatter(label_width, result);
  const std::string label = make_printable(result.group.value_or(""));
  if (!result.error.empty())
    return formatter.format_text_row(label, "failed: " + make_printable(result.error));

  std::string rows;
  for (const Summary& summary : result.summaries) {
    rows +=
        formatter.format_row(label, make_printable(summary.name),
                             output::format_statistics(summary), result.converged ? "yes" : "no");
  }
  if (output::has_several_modes(result))
    rows += formatter.format_text_row(label, "has " + output::describe_mode_weights(result));
  return rows;
}

}  // namespace hastings
