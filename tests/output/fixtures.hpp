// Results, stored draws and temporary directories for the tests of the output writers.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <hastings/error.hpp>
#include <hastings/result.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "host/output/quantities.hpp"
#include "host/output/stored_draws.hpp"

namespace hastings::output_tests {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

/// Returns the summary of 2,500 independent draws of a normal distribution.
inline Summary make_normal_summary(const std::string& name, double mean, double sd) {
  Summary summary;
  summary.name = name;
  summary.mean = summary.q50 = mean;
  summary.sd = sd;
  summary.q05 = mean - 1.645 * sd;
  summary.q95 = mean + 1.645 * sd;
  summary.mcse_mean = sd / 50;
  summary.mcse_q05 = summary.mcse_q95 = sd / 25;
  summary.mcse_q50 = sd / 40;
  summary.ess = 2500;
  summary.ess_tail = 2000;
  summary.rhat = 1.001;
  summary.histogram = {mean - 2 * sd, mean + 2 * sd, {0.125, 0.375, 0.25, 0.125}, 0.125, 0};
  return summary;
}

/// Returns a converged result in which each quantity is a standard normal.
inline Result make_result(const std::vector<Variable>& variables) {
  Result result;
  result.backend = "cpu";
  result.precision = "f64";
  result.proposal = "auto";
  result.seed = 18446744073709551615U;
  result.chains = 4;
  result.warmup = 500;
  result.steps = 1000;
  result.proposals = 4000;
  result.acceptance_rate = 0.44;
  result.converged = true;
  result.variables = variables;
  for (const std::string& name : output::get_quantity_names(result)) {
    result.summaries.push_back(make_normal_summary(name, 0, 1));
  }
  return result;
}

inline Result make_failed_group(const std::string& label, const std::vector<Variable>& variables) {
  Result result = make_result(variables);
  result.group = label;
  result.error = "no finite start";
  result.converged = false;
  result.summaries.clear();
  return result;
}

/// Returns a value whose decimal digits encode the four indices.
inline double encode_indices(std::size_t group, std::size_t chain, std::size_t draw,
                             std::size_t column) {
  return static_cast<double>(((draw * 10 + group) * 10 + chain) * 10 + column);
}

inline StoredDraws make_indexed_draws(std::size_t chain_count, std::size_t draw_count,
                                      std::size_t column_count) {
  const auto read = [column_count](std::size_t group, Range chains, Range draws,
                                   std::span<double> values) {
    ASSERT_EQ(values.size(), chains.count * draws.count * column_count);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t row = i / column_count;
      values[i] = encode_indices(group, chains.first + row % chains.count,
                                 draws.first + row / chains.count, i % column_count);
    }
  };
  return {{}, chain_count, draw_count, column_count, 1, read};
}

inline std::vector<std::string> split_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

inline std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

class TemporaryDirectoryTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string path_template = testing::TempDir() + "hastings-output-XXXXXX";
    ASSERT_NE(mkdtemp(path_template.data()), nullptr);
    directory = path_template;
  }
  void TearDown() override { std::filesystem::remove_all(directory); }

  std::filesystem::path directory;
};

/// Simulates a full disk: during its lifetime, writes beyond `max_file_size` bytes of a file fail.
class ScopedFileSizeLimit {
 public:
  explicit ScopedFileSizeLimit(rlim_t max_file_size)
      : previous_handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &previous_limit_);
    const rlimit limit{max_file_size, previous_limit_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ScopedFileSizeLimit(const ScopedFileSizeLimit&) = delete;
  ScopedFileSizeLimit& operator=(const ScopedFileSizeLimit&) = delete;
  ~ScopedFileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &previous_limit_);
    std::signal(SIGXFSZ, previous_handler_);
  }

 private:
  void (*previous_handler_)(int);
  rlimit previous_limit_{};
};

/// Returns the message of the SystemError that `write` throws if files are limited to
/// `max_file_size`.
template <class Write>
std::string get_full_disk_error(rlim_t max_file_size, Write write) {
  try {
    const ScopedFileSizeLimit full_disk(max_file_size);
    write();
  } catch (const SystemError& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace hastings::output_tests
