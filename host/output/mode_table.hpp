// The table of a posterior's modes that the terminal output and the HTML report share.
#pragma once

#include <hastings/result.hpp>
#include <string>
#include <vector>

namespace hastings::output {

inline bool has_several_modes(const Result& result) { return result.modes.size() > 1; }

/// Printable plain text. The first row has the headings, and the first column numbers the modes.
struct ModeTable {
  std::string caption;
  std::vector<std::vector<std::string>> rows;
};

/// Lists the heaviest modes, with the means of the few quantities that best distinguish them.
ModeTable make_mode_table(const Result& result);

/// Returns text such as `2 modes, with weights 70.0%, 30.0%`.
std::string describe_mode_weights(const Result& result);

}  // namespace hastings::output
