#include "host/output/summary_csv.hpp"

#include <cmath>
#include <initializer_list>
#include <limits>

#include "host/output/csv_cells.hpp"

namespace hastings {
namespace output {
namespace {

/// Formats the group label, if any, then `name` and `numbers`, without a newline.
std::string format_row_prefix(const Result& result, const std::string& name,
                              std::initializer_list<double> numbers) {
  std::string row = result.group ? format_csv_text(*result.group) + "," : "";
  row += format_csv_text(name);
  for (const double number : numbers) append_csv_number(row, number);
  return row;
}

std::string format_summary_csv_row(const Result& result, const Summary& summary) {
  std::string row = format_row_prefix(result, summary.name,
                                      {summary.mean, summary.sd, summary.q05, summary.q50,
                                       summary.q95, summary.mcse_mean, summary.ess, summary.rhat});
  row += result.converged ? ",TRUE" : ",FALSE";
  if (result.group) row += "," + format_csv_text(result.error);
  for (const double number :
       {summary.ess_tail, summary.mcse_q05, summary.mcse_q50, summary.mcse_q95})
    append_csv_number(row, number);
  return row + "\n";
}

}  // namespace
}  // namespace output

std::string format_summary_csv_header(bool is_grouped) {
  const std::string columns = "name,mean,sd,q05,q50,q95,mcse_mean,ess,rhat,converged";
  return (is_grouped ? "group," + columns + ",error" : columns) +
         ",ess_tail,mcse_q05,mcse_q50,mcse_q95\n";
}

std::string format_summary_csv_rows(const Result& result) {
  if (!result.error.empty()) return output::format_summary_csv_row(result, Summary{});
  std::string rows;
  for (const Summary& summary : result.summaries)
    rows += output::format_summary_csv_row(result, summary);
  return rows;
}

std::string format_histogram_csv_header(bool is_grouped) {
  const std::string columns = "name,lower,upper,share\n";
  return is_grouped ? "group," + columns : columns;
}

std::string format_histogram_csv_rows(const Result& result) {
  constexpr double infinite_edge = std::numeric_limits<double>::infinity();
  std::string rows;
  for (const Summary& summary : result.summaries) {
    const Histogram& histogram = summary.histogram;
    const std::size_t bin_count = histogram.shares.size();
    const auto get_edge = [&](std::size_t bin) {
      return std::lerp(histogram.lower, histogram.upper, static_cast<double>(bin) / bin_count);
    };
    const auto add_bin = [&](double lower, double upper, double probability) {
      rows += output::format_row_prefix(result, summary.name, {lower, upper, probability}) + "\n";
    };
    if (histogram.below > 0) add_bin(-infinite_edge, histogram.lower, histogram.below);
    for (std::size_t bin = 0; bin < bin_count; ++bin) {
      add_bin(get_edge(bin), get_edge(bin + 1), histogram.shares[bin]);
    }
    if (histogram.above > 0) add_bin(histogram.upper, infinite_edge, histogram.above);
  }
  return rows;
}

}  // namespace hastings
