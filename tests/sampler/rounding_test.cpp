// Samples models in which a cancelling difference of lgamma would create a false mode near 1e16.
// The expected moments were computed by quadrature on a grid.
#include <vector>

#include "tests/test_support.hpp"

namespace hastings::tests {

Data make_overdispersed_counts() {
  Data data;
  return data.set("y", std::vector<double>{2, 2, 12, 2, 1, 3, 3, 8, 0, 1, 2, 2, 3, 1, 1,
                                           5, 1, 4,  6, 8, 6, 2, 1, 3, 4, 5, 3, 4, 8, 1});
}

TEST(Rounding, NegativeBinomialWithLognormalPriorHasNoFalseMode) {
  const Result result = sample(load_test_model("neg_binomial_tight_prior"),
                               make_overdispersed_counts(), {.seed = get_test_seed()});
  EXPECT_TRUE(has_converged(result));
  EXPECT_TRUE(has_mean(result["log_phi"], 1.03066));
  EXPECT_TRUE(has_sd(result["log_phi"], 0.44258));
  EXPECT_TRUE(has_mean(result["mu"], 3.50860));
}

TEST(Rounding, NegativeBinomialWithCauchyPriorHasNoFalseMode) {
  const Result result = sample(load_test_model("neg_binomial"), make_overdispersed_counts(),
                               {.seed = get_test_seed()});
  EXPECT_TRUE(has_mean(result["log_phi"], 1.40391));
  EXPECT_TRUE(has_mean(result["mu"], 3.49627));
  EXPECT_TRUE(has_sd(result["mu"], 0.48678));
}

TEST(Rounding, StudentTWithCauchyPriorHasNoFalseMode) {
  Data data;
  data.set("y",
           std::vector<double>{-2.3,  -2.59, 1.48, 0.08,  1.62,  -0.07, -0.65, -0.14, -1.73, -0.73,
                               -0.74, -1.43, 0.28, -1.9,  -0.62, 1.29,  0.14,  -0.18, -0.27, 0.27,
                               -0.32, -0.28, 0.09, -0.81, 1.11,  -0.46, 1.7,   0.05,  -0.19, 0.04});
  const Result result = sample(load_test_model("student_nu"), data, {.seed = get_test_seed()});
  EXPECT_TRUE(has_mean(result["log_nu"], 2.49308));
}

}  // namespace hastings::tests
