// Encodes results, without their draws, for the journal of a `--by` run or for another process.
#pragma once

#include <hastings/result.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hastings {

std::string encode_results(std::vector<Result> results);
std::vector<Result> decode_results(std::string_view bytes);

}  // namespace hastings
