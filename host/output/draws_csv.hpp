// Writes the draws as one CSV table, in the layout of R's posterior package.
#pragma once

#include <filesystem>
#include <hastings/result.hpp>

#include "host/output/stored_draws.hpp"

namespace hastings {

/// Writes a row for each draw of `partition.chains`, by chain and then draw, to `path`. The columns
/// are `.chain`, `.iteration` and `.draw`, and then each group's quantities and `lp__`, with names
/// such as `theta[1]` or `theta[group=a,1]`. Every index starts at 1. A name that collides with
/// another is suffixed with underscores. Throws SystemError.
void write_draws_csv(const std::filesystem::path& path, const Result& result,
                     const StoredDraws& stored, const FilePartition& partition);

}  // namespace hastings
