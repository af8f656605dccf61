#include "host/output/number_format.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <format>
#include <limits>

#include "host/support/text.hpp"

namespace hastings::output {
namespace {

std::string format_full_precision(double value) {
  return std::isnan(value) ? "-" : std::format("{:.12g}", value);
}

/// Returns the sd or, if heavy tails make it at least twice the sd of a normal distribution with
/// the same q05 and q95, that distribution's sd.
double compute_robust_scale(const Summary& summary) {
  constexpr double normal_sds_from_q05_to_q95 = 3.29;
  const double quantile_scale = (summary.q95 - summary.q05) / normal_sds_from_q05_to_q95;
  const bool is_sd_consistent = summary.sd < 2 * quantile_scale;
  return is_sd_consistent || !std::isnormal(quantile_scale) ? summary.sd : quantile_scale;
}

/// Returns the decimal exponent of the first digit that Monte Carlo error affects, clamped so that
/// `scale` has two to four significant digits.
int get_last_digit_exponent(double scale, double ess) {
  constexpr double min_divisor = 10;
  constexpr double max_divisor = 900;
  const double sqrt_ess = ess > 0 ? std::sqrt(ess) : 0;
  return get_decimal_exponent(scale / std::clamp(sqrt_ess, min_divisor, max_divisor));
}

std::string format_moment(const Summary& summary, double value) {
  if (is_heavy_tailed(summary)) {
    const double uncertainty = std::isnormal(summary.sd) ? summary.sd : value;
    return "~" + (std::isnormal(uncertainty)
                      ? format_to_decimal_exponent(value, get_decimal_exponent(uncertainty))
                      : format_full_precision(value));
  }
  if (!std::isnormal(summary.sd)) return format_full_precision(value);
  return format_to_decimal_exponent(value, get_last_digit_exponent(summary.sd, summary.ess));
}

std::string format_quantile(const Summary& summary, double value) {
  const double scale = compute_robust_scale(summary);
  const bool is_integer = !summary.probabilities.empty() && value == std::round(value);
  if (is_integer) return format_to_decimal_exponent(value, 0);
  if (!std::isnormal(scale)) return format_full_precision(value);

  const int exponent = get_last_digit_exponent(scale, summary.ess);
  // A positive quantity may span orders of magnitude; its low quantiles must not round to 0.
  const bool has_constant_sign = summary.q05 > 0 || summary.q95 < 0;
  return format_to_decimal_exponent(value, has_constant_sign && std::isnormal(value)
                                               ? std::min(exponent, get_decimal_exponent(value) - 1)
                                               : exponent);
}

}  // namespace

int get_decimal_exponent(double value) {
  return static_cast<int>(std::floor(std::log10(std::abs(value))));
}

std::string format_to_decimal_exponent(double value, int exponent) {
  // Decimal exponents that select fixed or scientific notation.
  constexpr int min_padded_zero_exponent = -6;
  constexpr int min_fixed_exponent = -4;
  constexpr int min_scientific_exponent = 6;
  constexpr int min_trailing_zero_count = 4;

  const double unit = std::pow(10.0, exponent);
  const double unit_count = std::round(value / unit);
  if (!std::isfinite(unit_count)) return format_full_precision(value);
  if (unit_count == 0)
    return std::format("{:.{}f}", 0.0,
                       exponent < min_padded_zero_exponent ? 0 : std::max(0, -exponent));

  const double rounded = std::isfinite(unit_count * unit) ? unit_count * unit : value;
  const int leading_exponent = exponent + get_decimal_exponent(unit_count);
  const int digit_count =
      std::clamp(leading_exponent - exponent + 1, 1, std::numeric_limits<double>::max_digits10);
  const int decimal_count = std::max(0, digit_count - 1 - leading_exponent);
  const bool is_tiny = leading_exponent < min_fixed_exponent;
  const bool is_mostly_zeros = leading_exponent >= min_scientific_exponent &&
                               leading_exponent + 1 - digit_count >= min_trailing_zero_count;
  if (is_tiny || is_mostly_zeros) return std::format("{:.{}e}", rounded, digit_count - 1);
  return std::format("{:.{}f}", rounded, decimal_count);
}

std::string format_significant_digits(double value, int digit_count) {
  return std::isnormal(value)
             ? format_to_decimal_exponent(value, get_decimal_exponent(value) - digit_count + 1)
             : format_full_precision(value);
}

std::string format_to_uncertainty(double value, double uncertainty) {
  return std::isnormal(uncertainty)
             ? format_to_decimal_exponent(value, get_decimal_exponent(uncertainty) - 1)
             : format_full_precision(value);
}

std::string format_percent(double fraction) {
  if (std::isnan(fraction)) return "-";
  const double percentage = 100 * fraction;
  return (percentage > 0 && percentage < 0.1 ? format_significant_digits(percentage, 1)
                                             : format_to_decimal_exponent(percentage, -1)) +
         "%";
}

std::string format_ess(double ess) {
  constexpr double max_integer_ess = 1e9;
  if (!(ess >= 0 && ess < max_integer_ess)) return format_significant_digits(ess, 3);
  return format_with_commas(static_cast<std::uint64_t>(std::round(ess)));
}

std::string format_rhat(double rhat) {
  return rhat < 100 ? format_to_decimal_exponent(rhat, -3) : format_significant_digits(rhat, 3);
}

std::array<std::string, statistic_headings.size()> format_statistics(const Summary& summary) {
  return {format_moment(summary, summary.mean),
          format_moment(summary, summary.sd),
          format_quantile(summary, summary.q05),
          format_quantile(summary, summary.q50),
          format_quantile(summary, summary.q95),
          format_significant_digits(summary.mcse_mean, 2),
          format_ess(summary.ess),
          format_rhat(summary.rhat)};
}

}  // namespace hastings::output
