// Descriptions of a run that the terminal table and the HTML report share, as printable plain text.
#pragma once

#include <hastings/result.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hastings::output {

struct RunStatus {
  std::string headline;
  std::string advice;
};

RunStatus get_run_status(const Result& result);

/// Returns a sentence that states the extent of `search` and ends with `outcome`, such as "found 1
/// mode", or that says that no search ran.
std::string describe_mode_search(const std::optional<ModeSearch>& search, std::string_view outcome);

/// Returns the back end, precision, proposal and seed.
std::string describe_settings(const Result& result);

/// Returns lines for the tempering statistics, if any, and for each integer or periodic parameter.
std::vector<std::string> describe_details(const Result& result);

/// These ignore undefined values, and return NaN if no quantity has a defined one.
double get_min_ess(const Result& result);
double get_max_rhat(const Result& result);

}  // namespace hastings::output
