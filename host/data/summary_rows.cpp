// Each candidate row is scored with a likelihood ratio: the probability of its cells if it is a
// statistic of the data rows, over their probability if it is one more observation. Matches that
// are likely by coincidence, as in the column 1, 2, 3, therefore have little weight.
#include "host/data/summary_rows.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "host/data/data_variable.hpp"
#include "host/data/number_parsing.hpp"

namespace hastings::data_files {
namespace {

constexpr std::string_view opt_out_comment = "# no summary rows";
constexpr std::size_t min_data_rows = 2;
constexpr std::size_t max_summary_rows = 8;  // The length of pandas' describe().
constexpr std::size_t max_neighbor_rows = 50;

// docs/data.md gives the measured error rates for these values.
constexpr double rejection_ratio = 5000;
constexpr double distinct_label_ratio = 2500;
constexpr double line_gap_ratio = 100;
// The probabilities that a number in a summary row is the statistic of the printed values, is the
// statistic of the values before they were rounded, or is neither.
constexpr double exact_match_probability = 0.7;
constexpr double rounded_match_probability = 0.1;
constexpr double mismatch_probability = 0.2;

/// Ignores non-finite values, as a spreadsheet ignores text and empty cells.
struct ColumnMoments {
  double count = 0;
  double origin = 0;  ///< Subtracted from each value, to limit cancellation in `get_variance`.
  double shifted_sum = 0;
  double shifted_square_sum = 0;

  [[nodiscard]] ColumnMoments extend(std::span<const double> values) const {
    ColumnMoments result = *this;
    for (const double value : values) {
      if (!std::isfinite(value)) continue;
      if (result.count++ == 0) result.origin = value;
      result.shifted_sum += value - result.origin;
      result.shifted_square_sum += (value - result.origin) * (value - result.origin);
    }
    return result;
  }
  [[nodiscard]] double get_sum() const { return origin * count + shifted_sum; }
  [[nodiscard]] double get_mean() const { return origin + shifted_sum / count; }
  [[nodiscard]] double get_variance() const {
    return (shifted_square_sum - shifted_sum * shifted_sum / count) / (count - 1);
  }
};

/// The hypothesis that rows [`begin`, `end`) are the data, and that the others summarise them.
struct DataRange {
  std::size_t begin;
  std::size_t end;
  std::vector<ColumnMoments> moments;

  /// Returns the data rows next to the summary rows, nearest first.
  [[nodiscard]] auto get_neighbor_rows() const {
    return std::views::iota(0UZ, std::min(end - begin, max_neighbor_rows)) |
           std::views::transform(
               [this](std::size_t i) { return begin > 0 ? begin + i : end - 1 - i; });
  }
};

enum class StatisticKind : std::uint8_t { sum, moment, order, count };

struct Statistic {
  std::string_view name;
  StatisticKind kind;
  double prior_weight;
  double (*compute)(const ColumnMoments& moments, std::span<const double> values);
};

double compute_quantile(std::span<const double> values, double probability) {
  std::vector<double> finite(std::from_range, values | std::views::filter([](double value) {
                                                return std::isfinite(value);
                                              }));
  const double rank = probability * static_cast<double>(finite.size() - 1);
  const auto select = [&](double index) {
    const auto element = finite.begin() + static_cast<std::ptrdiff_t>(index);
    std::ranges::nth_element(finite, element);
    return *element;
  };
  return std::midpoint(select(std::floor(rank)), select(std::ceil(rank)));
}

constexpr auto statistics = std::to_array<Statistic>({
    {"sum", StatisticKind::sum, 1, [](auto& moments, auto) { return moments.get_sum(); }},
    {"mean", StatisticKind::moment, 1, [](auto& moments, auto) { return moments.get_mean(); }},
    {"sum, excluding subtotals,", StatisticKind::sum, 0.05,
     [](auto& moments, auto) { return moments.get_sum() / 2; }},
    {"standard deviation", StatisticKind::moment, 0.05,
     [](auto& moments, auto) { return std::sqrt(moments.get_variance()); }},
    {"median", StatisticKind::order, 0.1,
     [](auto&, auto values) { return compute_quantile(values, 0.5); }},
    {"minimum", StatisticKind::order, 0.1,
     [](auto&, auto values) { return compute_quantile(values, 0); }},
    {"maximum", StatisticKind::order, 0.1,
     [](auto&, auto values) { return compute_quantile(values, 1); }},
    {"count", StatisticKind::count, 0.05, [](auto& moments, auto) { return moments.count; }},
});

/// Returns the place value of the last digit of `value`: 0.01 for 2.25, and 1 for an integer.
double get_last_digit_unit(double value) {
  std::array<char, 32> buffer{};
  const std::string_view text(
      buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), std::abs(value),
                                   std::chars_format::scientific)
                         .ptr);
  const std::size_t exponent_index = text.find('e');
  const int decimal_count = std::max(static_cast<int>(exponent_index) - 2, 0);
  return std::pow(
      10.0, std::min(std::stoi(std::string(text.substr(exponent_index + 1))) - decimal_count, 0));
}

/// Returns the greatest common divisor of the differences between `value` and `neighbors`, all of
/// which are multiples of `unit`: 5 for 10, 20 and 15.
double get_grid_spacing(double value, std::span<const double> neighbors, double unit) {
  std::int64_t divisor = 0;
  for (const double neighbor : neighbors) {
    const double difference = std::round((neighbor - value) / unit);
    if (!(std::abs(difference) < exact_integer_limit)) return unit;
    divisor = std::gcd(divisor, static_cast<std::int64_t>(difference));
  }
  return unit * static_cast<double>(divisor);
}

/// Returns the Student-t density of one more observation. At most 4 degrees of freedom, so that
/// outliers are plausible.
double compute_predictive_density(const ColumnMoments& moments, double value) {
  constexpr std::array normalizers{0.3183, 0.3536, 0.3676, 0.375};
  const double degrees = std::min(moments.count - 1, static_cast<double>(normalizers.size()));
  const double scale = std::sqrt(moments.get_variance() * (1 + 1 / moments.count));
  const double z = (value - moments.get_mean()) / scale;
  return normalizers[static_cast<std::size_t>(degrees) - 1] / scale *
         std::pow(1 + z * z / degrees, -(degrees + 1) / 2);
}

/// In 0, 1, 2, 3 the last value is the sum of the others, and in 1, 2, 4, 8 it nearly is.
bool continues_progression(double value, double nearest, double second_nearest) {
  constexpr double tolerance = 1e-3;
  const double step = nearest - second_nearest;
  return std::abs(value - nearest - step) <= tolerance * std::abs(step) ||
         std::abs(value * second_nearest - nearest * nearest) <=
             tolerance * std::abs(nearest * step);
}

/// Returns the likelihood ratio that the cell at `row` and `column` is `statistic`.
double score_cell(const TableBody& body, const DataRange& range, std::size_t row,
                  std::size_t column, const Statistic& statistic, bool has_distinct_label) {
  const std::span<const double> values = body.columns[column].values;
  const ColumnMoments& moments = range.moments[column];
  const double value = values[row];
  if (!std::isfinite(value) || moments.count < min_data_rows) return 1;
  const double expected =
      statistic.compute(moments, values.subspan(range.begin, range.end - range.begin));
  const double error = std::abs(value - expected);
  // 2.6 standard deviations of the error that rounding to multiples of 1 causes.
  const double rounding_error =
      0.75 * std::pow(moments.count, statistic.kind == StatisticKind::sum ? 0.5 : -0.5);
  const double arithmetic_error = 1e-13 * std::sqrt(moments.count) * std::abs(expected);
  if (!(error <= 1 + rounding_error + arithmetic_error)) return mismatch_probability;

  std::vector<double> neighbors;
  double data_unit = 1;
  for (const std::size_t neighbor_row : range.get_neighbor_rows()) {
    if (!std::isfinite(values[neighbor_row])) continue;
    neighbors.push_back(values[neighbor_row]);
    data_unit = std::min(data_unit, get_last_digit_unit(neighbors.back()));
  }
  if (neighbors.size() < min_data_rows || !(moments.get_variance() > 0)) return 1;
  if (!has_distinct_label && continues_progression(value, neighbors[0], neighbors[1]))
    return mismatch_probability;

  const double value_unit = get_last_digit_unit(value);
  const double common_unit = std::min(value_unit, data_unit);
  double tolerance =
      (statistic.kind == StatisticKind::moment ? value_unit : common_unit) / 2 + arithmetic_error;
  const bool is_exact = error <= tolerance;
  if (!is_exact) tolerance += rounding_error * data_unit;
  if (error > tolerance) return mismatch_probability;

  const double interval_width =
      std::max(2 * tolerance, get_grid_spacing(value, neighbors, common_unit));
  const auto neighbor_count = static_cast<double>(neighbors.size());
  double probability = interval_width * compute_predictive_density(moments, value);
  // An observation seldom has more decimals than all the others.
  if (value_unit < data_unit) probability /= neighbor_count + 1;
  // The maximum of a sorted, heavy-tailed column can be as large as the sum of the other values.
  if (!has_distinct_label && value > neighbors[0] &&
      std::ranges::is_sorted(neighbors, std::greater{})) {
    probability =
        std::max(probability, interval_width / std::abs(value) / (moments.count * moments.count));
  }
  // A value that occurs in the data may occur again. An order statistic occurs once by definition.
  const auto tie_count =
      std::ranges::count(neighbors, value) - (statistic.kind == StatisticKind::order ? 1 : 0);
  probability = std::max(probability, static_cast<double>(tie_count) / neighbor_count);
  return (is_exact ? exact_match_probability : rounded_match_probability) /
         std::clamp(probability, std::numeric_limits<double>::min(), 1.0);
}

/// Returns equal values for labels of the same format, such as s1 and s12, or Ann and Mary Jane.
auto get_label_format(std::string_view cell) {
  const std::string_view text = is_text(cell) ? cell : "";
  const auto contains_range = [&](char first, char last) {
    return std::ranges::any_of(text, [=](char c) { return c >= first && c <= last; });
  };
  return std::tuple(is_missing(cell), text.empty(), text.size() == 1, contains_range('0', '9'),
                    contains_range('a', 'z'), contains_range('A', 'Z'));
}

/// Returns true if, in some column, the data rows have one format and `row` has another.
bool has_distinct_label(const TableBody& body, const DataRange& range, std::size_t row) {
  const auto neighbor_rows = range.get_neighbor_rows();
  for (const TableColumn& column : body.columns) {
    const auto get_format = [&](std::size_t index) {
      return get_label_format(column.cells[index]);
    };
    const std::size_t nearest_row = neighbor_rows.front();
    const auto data_format = get_format(nearest_row);
    if (!std::isnan(column.values[row]) || is_missing(column.cells[nearest_row]) ||
        get_format(row) == data_format)
      continue;
    if (is_missing(column.cells[row]) && !std::isnan(column.values[nearest_row])) {
      // Among numbers this is an ordinary missing value, except in a leading index such as a year.
      const auto data = std::span(column.values).subspan(range.begin, range.end - range.begin);
      if (&column != &body.columns.front() || !std::ranges::is_sorted(data)) continue;
    }
    if (std::ranges::all_of(neighbor_rows,
                            [&](std::size_t index) { return get_format(index) == data_format; }))
      return true;
  }
  return false;
}

/// Returns true if the data rows are consecutive lines, and the row after them is not.
bool precedes_line_gap(const TableBody& body, const DataRange& range) {
  const std::vector<std::uint32_t>& lines = body.line_numbers;
  return range.begin == 0 && lines[range.end - 1] - lines[0] == range.end - 1 &&
         lines[range.end] > lines[range.end - 1] + 1;
}

struct SummaryMatch {
  double log_ratio;
  std::size_t row;
  std::size_t column;
  std::string description;
};

/// Returns the first row outside `range` whose likelihood ratio reaches `rejection_ratio`.
std::optional<SummaryMatch> find_summary_row(const TableBody& body, const DataRange& range) {
  const auto rows = range.begin > 0 ? std::views::iota(0UZ, range.begin)
                                    : std::views::iota(range.end, body.line_numbers.size());
  const bool has_distinct_labels = std::ranges::all_of(
      rows, [&](std::size_t row) { return has_distinct_label(body, range, row); });
  const double layout_ratio = has_distinct_labels              ? distinct_label_ratio
                              : precedes_line_gap(body, range) ? line_gap_ratio
                                                               : 1;
  // Corrects for the number of hypotheses, and for the rarity of a summary in the first row.
  const double range_weight =
      range.begin > 0 ? 0.1 : std::pow(rows.size(), has_distinct_labels ? -2 : -3);

  for (const std::size_t row : rows) {
    for (const Statistic& statistic : statistics) {
      // Sorted, censored and numbered observations match these too often.
      if (!has_distinct_labels &&
          (statistic.kind == StatisticKind::order || statistic.kind == StatisticKind::count))
        continue;
      double log_ratio = std::log(layout_ratio * range_weight * statistic.prior_weight);
      double best_ratio = 1;
      std::optional<std::size_t> best_column;
      for (std::size_t column = 0; column < body.columns.size(); ++column) {
        const double ratio = score_cell(body, range, row, column, statistic, has_distinct_labels);
        log_ratio += std::log(ratio);
        if (ratio > best_ratio) std::tie(best_ratio, best_column) = std::pair(ratio, column);
      }
      if (!best_column || log_ratio < std::log(rejection_ratio)) continue;
      return SummaryMatch{
          log_ratio, row, *best_column,
          std::format("the {} of lines {} to {}", statistic.name, body.line_numbers[range.begin],
                      body.line_numbers[range.end - 1])};
    }
  }
  return std::nullopt;
}

[[noreturn]] void throw_summary_error(const TextFile& file, const TableBody& body, std::size_t row,
                                      std::size_t column, std::string_view description) {
  file.throw_input_error(
      body.line_numbers[row], column + 1,
      std::format("{} is {}, so this looks like a summary row; remove every summary row or, if "
                  "this is an observation, add the line \"{}\"",
                  quote_text(body.columns[column].cells[row]), description, opt_out_comment));
}

/// Rejects a last row that is labelled as a total. Its numbers may be outdated or weighted, and
/// then match no statistic.
void check_last_row_label(const TextFile& file, const TableBody& body) {
  constexpr std::array labels{"Total", "Total:", "Totals", "Grand total", "Sum", "Average"};
  const std::size_t last_row = body.line_numbers.size() - 1;
  const auto column = std::ranges::find_if(body.columns, [&](const TableColumn& candidate) {
    return !candidate.cells[last_row].empty();
  });
  if (column == body.columns.end()) return;
  const std::string_view cell = column->cells[last_row];
  const auto is_same_cell = [&](std::size_t row) { return column->cells[row] == cell; };
  if (std::ranges::none_of(labels,
                           [&](const char* label) { return equals_ignoring_case(cell, label); }) ||
      std::ranges::any_of(std::views::iota(0UZ, last_row), is_same_cell)) {
    return;
  }
  throw_summary_error(file, body, last_row, column - body.columns.begin(), "the label of a total");
}

void check_row_statistics(const TextFile& file, const TableBody& body) {
  const std::size_t row_count = body.line_numbers.size();
  if (row_count <= min_data_rows) return;
  const auto add_rows = [&](std::vector<ColumnMoments> moments, std::size_t begin,
                            std::size_t end) {
    for (auto&& [column_moments, column] : std::views::zip(moments, body.columns)) {
      column_moments = column_moments.extend(std::span(column.values).subspan(begin, end - begin));
    }
    return moments;
  };
  // The rows that are data under every hypothesis are accumulated once.
  const std::size_t min_end =
      std::max(min_data_rows, row_count - std::min(row_count, max_summary_rows));
  const auto common_moments = add_rows(std::vector<ColumnMoments>(body.columns.size()), 1, min_end);
  std::optional<SummaryMatch> best_match;
  const auto test_range = [&](const DataRange& range) {
    std::optional<SummaryMatch> match = find_summary_row(body, range);
    if (match && (!best_match || match->log_ratio > best_match->log_ratio))
      best_match = std::move(match);
  };
  for (std::size_t end = min_end; end < row_count; ++end) {
    test_range({0, end, add_rows(add_rows(common_moments, 0, 1), min_end, end)});
  }
  test_range({1, row_count, add_rows(common_moments, min_end, row_count)});
  if (best_match)
    throw_summary_error(file, body, best_match->row, best_match->column, best_match->description);
}

}  // namespace

void check_for_summary_rows(const TextFile& file, const TableBody& body) {
  if (file.get_text().contains(opt_out_comment)) return;
  check_row_statistics(file, body);
  check_last_row_label(file, body);
}

}  // namespace hastings::data_files
