// Formats summaries and histograms as CSV: one header, then the rows of each Result.
#pragma once

#include <hastings/result.hpp>
#include <string>

namespace hastings {

/// The columns are `name,mean,sd,q05,q50,q95,mcse_mean,ess,rhat,converged`. With groups, `group`
/// comes before these and `error` after.
std::string format_summary_csv_header(bool is_grouped);
std::string format_summary_csv_rows(const Result& result);

/// The columns are `name,lower,upper,share`, after `group` if there are groups. Underflow and
/// overflow bins have an infinite edge, so that the probabilities of each quantity sum to 1.
std::string format_histogram_csv_header(bool is_grouped);
std::string format_histogram_csv_rows(const Result& result);

}  // namespace hastings
