// Formats numbers for display, with only the digits that their uncertainty supports.
#pragma once

#include <array>
#include <hastings/result.hpp>
#include <string>
#include <string_view>

#include "host/statistics/summary.hpp"

namespace hastings::output {

/// Returns floor(log10(|value|)). `value` must be finite and non-zero.
int get_decimal_exponent(double value);

/// Rounds `value` to a multiple of 10^`exponent`. Uses scientific notation if fixed notation would
/// be mostly zeros, and formats NaN as `-`.
std::string format_to_decimal_exponent(double value, int exponent);

std::string format_significant_digits(double value, int digit_count);

/// Rounds `value` at the second significant digit of `uncertainty`, or to 12 significant digits if
/// `uncertainty` is zero, subnormal or not finite.
std::string format_to_uncertainty(double value, double uncertainty);

/// Formats 0.442 as `44.2%`.
std::string format_percent(double fraction);

std::string format_ess(double ess);
std::string format_rhat(double rhat);

inline constexpr std::array<std::string_view, 8> statistic_headings{"mean", "sd",   "q05", "q50",
                                                                    "q95",  "MCSE", "ESS", "R-hat"};

/// Returns the cells of one row of a summary table, in the order of `statistic_headings`.
std::array<std::string, statistic_headings.size()> format_statistics(const Summary& summary);

/// Tables that are wide enough have this column after those of `statistic_headings`.
inline constexpr std::string_view tail_ess_heading = "tail ESS";

inline constexpr std::string_view heavy_tail_note =
    "~ The tails are too heavy to estimate a mean or sd: use the quantiles.";

}  // namespace hastings::output
