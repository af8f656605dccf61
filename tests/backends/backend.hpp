// The fixture of the test suites that run on every back end.
#pragma once

#include <string>

#include "host/adaptation/methods.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {

/// Returns every registered method that needs no proposal from the model.
inline std::vector<Method> list_built_in_methods() {
  std::vector<Method> methods;
  for (const std::string_view name : get_method_names()) {
    const Method method = parse_method(name);
    if (!get_method_info(method).needs_user_proposal) methods.push_back(method);
  }
  return methods;
}

class BackendTest : public ::testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    const Device gpu = devices().front();
    if (GetParam() == Backend::cuda && !gpu.usable) GTEST_SKIP() << gpu.description;
  }

  /// Returns `options` with this back end selected. The default chain count is small enough for the
  /// fake CUDA runtime.
  static Options with_backend(Options options = {}) {
    options.backend = GetParam();
    options.seed = options.seed.value_or(get_test_seed());
    options.chains = options.chains.value_or(512);
    return options;
  }

  static Result run_model(const std::string& model_name, const Data& data,
                          const Options& options = {}) {
    return sample(load_test_model(model_name), data, with_backend(options));
  }

  static std::string get_run_error(const std::string& model_name, const Data& data,
                                   const Options& options = {}) {
    return get_error_message([&] { run_model(model_name, data, options); });
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HASTINGS_ON_EVERY_BACKEND(Suite)                               \
  class Suite : public BackendTest {};                                 \
  INSTANTIATE_TEST_SUITE_P(                                            \
      Backends, Suite, ::testing::Values(Backend::cpu, Backend::cuda), \
      [](const auto& test) { return test.param == Backend::cpu ? "cpu" : "cuda"; })

// NOLINTEND(bugprone-macro-parentheses)

}  // namespace hastings::tests
