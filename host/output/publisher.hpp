// Writes the result files of an output directory, for one posterior or for groups.
#pragma once

#include <array>
#include <functional>
#include <hastings/options.hpp>

#include "host/output/stored_draws.hpp"
#include "host/support/process_group.hpp"

namespace hastings {

inline constexpr std::array result_file_names{"summary.json", "summary.csv", "histograms.csv",
                                              "report.html",  "draws.nc",    "draws.csv"};

using ResultVisitor = std::function<void(const Result&)>;

struct Publication {
  std::filesystem::path model_file;  ///< Empty if the model was compiled ahead of time.
  const Result& metadata;            ///< The names and settings that the files of draws record.
  StoredDraws draws;
  /// The number of groups in the data, finished or not; unset for one posterior.
  std::optional<std::size_t> group_count;
  /// Calls its argument with each result in order. Only the root process calls this.
  std::function<void(const ResultVisitor&)> for_each_result;
};

/// Replaces the result files together, or on an error none of them. With `replaces_other_run`, also
/// removes the result files that this run does not write. Every process must call this.
void publish_results(const Output& output, const ProcessGroup& processes,
                     const Publication& publication, bool replaces_other_run);

/// Returns the bytes that one stored value takes in all the files of draws.
double get_bytes_per_published_value(const Output& output);

}  // namespace hastings
