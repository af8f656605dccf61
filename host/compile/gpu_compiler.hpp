// Compiles CUDA source at run time. It needs the toolkit, but no GPU and no driver.
#pragma once

#include <filesystem>
#include <hastings/options.hpp>
#include <string>
#include <string_view>

namespace hastings {

/// Returns a value that changes with the compiler. Throws DeviceError if no compiler is found.
std::string get_gpu_compiler_identity();

struct Cubin {
  /// Returns true if ptxas spilled registers to local memory in any function.
  [[nodiscard]] bool has_spills() const {
    constexpr std::string_view unit = " bytes spill stores";
    for (std::size_t end = log.find(unit); end != std::string::npos;
         end = log.find(unit, end + 1)) {
      if (!std::string_view(log).substr(0, end).ends_with(" 0")) return true;
    }
    return false;
  }

  std::string code;
  std::string log;  ///< Includes ptxas's register and local memory usage.
};

/// Compiles the file `source` with `model` included first. Throws DeviceError if that fails.
Cubin compile_for_gpu(const std::filesystem::path& source, const std::filesystem::path& model,
                      int architecture, Precision precision);

}  // namespace hastings
