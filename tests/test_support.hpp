// Model loaders, data builders and statistical assertions for the sampling tests.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <hastings/sampler.hpp>
#include <string>
#include <utility>
#include <vector>

#include "tests/models/cases.hpp"
#include "tests/source_path.hpp"

namespace hastings::tests {

using ::testing::Contains;
using ::testing::HasSubstr;

/// The tolerance of an estimate, in Monte Carlo standard errors.
inline constexpr double max_standard_errors = 4.5;

/// Returns HASTINGS_TEST_SEED, or 1 if it is unset. The tests must pass on any seed.
inline std::uint64_t get_test_seed() {
  const char* value = std::getenv("HASTINGS_TEST_SEED");
  return value != nullptr ? std::stoull(value) : 1;
}

inline Model load_model(const std::string& relative_path) {
  return Model::from_file(get_source_path(relative_path));
}

inline Model load_test_model(const std::string& name) {
  return load_model("tests/models/" + name + ".hpp");
}

/// Returns the `settings` of univariate.hpp, interval.hpp and user_proposals.hpp. `kind` is an
/// enumerator of cases.hpp; each model's header comment defines `a` to `d`.
inline Data make_model_data(int kind, double a = 0, double b = 1, double c = 0, double d = 0) {
  Data data;
  return data.set("settings", std::vector<double>{static_cast<double>(kind), a, b, c, d});
}

/// Returns the data of normals.hpp, which has one parameter for each standard deviation.
inline Data make_normals_data(std::vector<double> standard_deviations) {
  Data data;
  return data.set("sd", std::move(standard_deviations));
}

inline ::testing::AssertionResult is_within_error(double estimate, double expected,
                                                  double standard_error) {
  if (std::abs(estimate - expected) <= max_standard_errors * standard_error)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << estimate << " is not within " << max_standard_errors
                                       << " x " << standard_error << " of " << expected;
}

inline ::testing::AssertionResult has_mean(const Summary& summary, double expected) {
  return is_within_error(summary.mean, expected, summary.mcse_mean) << " (" << summary.name << ")";
}

/// The standard error assumes a normal quantity whose square has half of `summary.ess`.
inline ::testing::AssertionResult has_sd(const Summary& summary, double expected) {
  return is_within_error(summary.sd, expected, expected / std::sqrt(summary.ess))
         << " (sd of " << summary.name << ")";
}

inline ::testing::AssertionResult has_converged(const Result& result) {
  if (result.converged) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << ::testing::PrintToString(result.warnings);
}

inline bool has_code(const Result& result, DiagnosticCode code) {
  return std::ranges::contains(result.diagnostics, code, &Diagnostic::code);
}

/// Returns the message of the `Exception` that `action` must throw.
template <class Exception = InputError, class Action>
std::string get_error_message(const Action& action) {
  try {
    action();
  } catch (const Exception& error) {
    return error.what();
  }
  return "no exception was thrown";
}

/// A temporary directory that the destructor removes.
class ScopedDirectory {
 public:
  ScopedDirectory() {
    std::string name = std::filesystem::temp_directory_path() / "hastings-test-XXXXXX";
    path = mkdtemp(name.data());
  }
  ScopedDirectory(const ScopedDirectory&) = delete;
  ScopedDirectory& operator=(const ScopedDirectory&) = delete;
  ~ScopedDirectory() { std::filesystem::remove_all(path); }

  std::filesystem::path path;
};

}  // namespace hastings::tests
