#include "host/compile/toolchain.hpp"

#include <cstdlib>
#include <format>
#include <fstream>
#include <iterator>
#include <sstream>

#include "host/compile/cache.hpp"
#include "host/support/atomic_file.hpp"
#include "host/support/format.hpp"
#include "host/support/hash.hpp"
#include "host/support/instruction_set.hpp"

namespace hastings {
namespace {

namespace fs = std::filesystem;

/// Returns the model and feature flags of the first CPU, which determine what -march=native means.
std::string get_cpu_identity() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  std::string identity;
  for (std::string line; std::getline(cpuinfo, line) && !line.empty();) {
    for (const char* key : {"model", "flags", "Features", "CPU part"}) {
      if (line.starts_with(key)) identity += line;
    }
  }
  return identity;
}

}  // namespace

Toolchain::Toolchain() {
  const char* cxx = std::getenv("CXX");
  std::istringstream words(cxx != nullptr && *cxx != '\0' ? cxx : "g++");
  command_.assign(std::istream_iterator<std::string>(words), {});
  const fs::path compiler = command_.empty() ? fs::path() : find_program(command_.front());
  if (compiler.empty()) {
    throw SystemError(
        std::format("cannot find the C++ compiler \"{}\", which compiles models; install g++ 12 "
                    "or later, or set CXX",
                    words.str()));
  }
  // -ffast-math is omitted because it would remove the checks for NaN.
  for (const char* flag : {"-std=c++20", "-O2", "-march=native", "-ffp-contract=fast",
                           "-fno-math-errno", "-fno-trapping-math", "-Wno-psabi", "-fPIC",
                           "-fvisibility=hidden", "-pipe", "-fstack-clash-protection"}) {
    command_.emplace_back(flag);
  }
  if (const std::string_view limit = select_instruction_set().limit_flag; !limit.empty())
    command_.emplace_back(limit);
  cache_key_ =
      compute_hash(std::format("{} {} {} {}", join(command_, " "), get_file_identity(compiler),
                               get_cpu_identity(), get_embedded_headers_hash()));
}

ProcessResult Toolchain::run_compiler(const std::vector<std::string>& arguments) const {
  constexpr int signal_status_offset = 128;
  std::vector<std::string> command = command_;
  command.insert(command.end(), {"-isystem", get_header_directory()});
  command.insert(command.end(), arguments.begin(), arguments.end());
  ProcessResult result = run_program(command);
  if (result.status <= signal_status_offset) return result;
  throw SystemError(std::format("the compiler was terminated by signal {}",
                                result.status - signal_status_offset));
}

fs::path Toolchain::get_precompiled_header(std::string_view source, const char* debug_flag) const {
  const auto precompile = [&](const fs::path& directory) {
    write_file_atomically(directory / "prelude.hpp", source);
    const ProcessResult result =
        run_compiler({debug_flag, "-x", "c++-header", directory / "prelude.hpp", "-o",
                      directory / "prelude.hpp.gch"});
    if (result.status == 0) return;
    throw SystemError(
        std::format("{} cannot compile Hastings' headers; it must be g++ 12 or later, or a "
                    "compatible compiler:\n{:.600}",
                    command_.front(), result.output));
  };
  const std::string key = compute_hash(std::format("{} {}", cache_key_, source));
  return get_cached_directory("prelude-" + key, precompile) / "prelude.hpp";
}

}  // namespace hastings
