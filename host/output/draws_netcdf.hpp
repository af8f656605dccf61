// Writes the draws as netCDF-4, in ArviZ's layout.
#pragma once

#include <filesystem>
#include <hastings/result.hpp>
#include <string>
#include <utility>
#include <vector>

#include "host/output/stored_draws.hpp"

namespace hastings {

/// Writes `partition` of the draws to `path`. Throws SystemError.
///
/// `posterior` contains each variable with dimensions ([group,] chain, draw[, NAME_dim_0]), and
/// `sample_stats` contains `lp` and any source columns. A variable whose name is invalid in netCDF
/// or already in use is renamed, and its `long_name` attribute stores the original. The root group
/// and `posterior` both store `attributes` and the settings in `result`.
void write_draws_netcdf(const std::filesystem::path& path, const Result& result,
                        const StoredDraws& stored, const FilePartition& partition,
                        const std::vector<std::pair<std::string, std::string>>& attributes);

}  // namespace hastings
