// Parses the command line.
#pragma once

#include <cstdint>
#include <filesystem>
#include <hastings/finite.hpp>
#include <optional>
#include <string>
#include <vector>

namespace hastings::cli {

enum class Command : std::uint8_t { sample, finite, check, resume, devices };

struct Arguments {
  Command command = Command::sample;
  Options options;
  bool as_json = false;

  std::filesystem::path model_file;
  std::vector<std::filesystem::path> data_files;
  std::string group_column;
  std::filesystem::path output_directory;  ///< The argument of `resume`.
  int architecture = 90;                   ///< The compute capability for `check`: 90 is sm_90.

  std::vector<double> target_weights;
  std::filesystem::path proposal_file;
  Rule rule = Rule::hastings;
};

/// Returns nullopt after printing the help or the version. Throws InputError for invalid arguments.
std::optional<Arguments> parse_arguments(int argc, char** argv);

}  // namespace hastings::cli
