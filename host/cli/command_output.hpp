// Formats the output of `finite`, `check` and `devices`, as text or as one line of JSON.
#pragma once

#include <hastings/finite.hpp>
#include <string>
#include <vector>

namespace hastings::cli {

std::string format_finite_result(const FiniteResult& result, bool as_json);
std::string format_model_check(const ModelCheck& model_check, int architecture, bool as_json);
std::string format_devices(const std::vector<Device>& device_list, bool as_json);

}  // namespace hastings::cli
