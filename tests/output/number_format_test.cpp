#include "host/output/number_format.hpp"

#include <limits>

#include "tests/output/fixtures.hpp"

namespace hastings::output_tests {

using output::format_statistics;

TEST(NumberFormat, RoundsToTheUncertainty) {
  EXPECT_THAT(format_statistics(make_normal_summary("x", 4.41234, 3.3)),
              ElementsAre("4.41", "3.30", "-1.02", "4.41", "9.84", "0.066", "2,500", "1.001"));
}

TEST(NumberFormat, ResolvesANarrowPeakFarFromZero) {
  const auto cells = format_statistics(make_normal_summary("epoch", 2459000.5, 0.001));
  EXPECT_EQ(cells[0], "2459000.50000");
  EXPECT_EQ(cells[1], "0.00100");
}

TEST(NumberFormat, UsesScientificNotationAtExtremeScales) {
  EXPECT_EQ(format_statistics(make_normal_summary("x", 0, 1e-9))[1], "1.00e-09");
  EXPECT_EQ(format_statistics(make_normal_summary("x", 0, 1e7))[1], "1.00e+07");
}

TEST(NumberFormat, IsShortAndAccurateAtEveryScale) {
  for (int exponent = -300; exponent <= 300; exponent += 3) {
    const double sd = 2.345 * std::pow(10.0, exponent);
    const auto cells = format_statistics(make_normal_summary("x", -7 * sd, sd));
    EXPECT_NEAR(std::stod(cells[0]) / sd, -7, 0.02) << cells[0];
    EXPECT_NEAR(std::stod(cells[1]) / sd, 1, 0.02) << cells[1];
    EXPECT_LE(cells[0].size(), 12U) << cells[0];
  }
}

TEST(NumberFormat, MarksAHeavyTailedMeanAndPreservesQuantiles) {
  Summary cauchy = make_normal_summary("x", 3.14159, 812.3);
  cauchy.q05 = -6.314;
  cauchy.q50 = 0.001;
  cauchy.q95 = 6.314;
  cauchy.mcse_mean = undefined;
  EXPECT_THAT(format_statistics(cauchy),
              ElementsAre("~0", "~800", "-6.31", "0.00", "6.31", "-", "2,500", "1.001"));
}

TEST(NumberFormat, PreservesTheLowQuantileOfASkewedPositiveQuantity) {
  Summary skewed = make_normal_summary("x", 2, 3);
  skewed.q05 = 1.23e-6;
  EXPECT_EQ(format_statistics(skewed)[2], "1.2e-06");
}

TEST(NumberFormat, FormatsConstantsUnroundedAndNanAsADash) {
  EXPECT_EQ(format_statistics(make_normal_summary("x", 2459000.5, 0))[0], "2459000.5");
  EXPECT_THAT(format_statistics(Summary{}), testing::Each("-"));
}

TEST(NumberFormat, RoundsAcrossPowersOfTenAndNeverToNegativeZero) {
  EXPECT_EQ(output::format_to_decimal_exponent(9.996, -2), "10.00");
  EXPECT_EQ(output::format_to_decimal_exponent(-0.001, -2), "0.00");
  EXPECT_EQ(output::format_significant_digits(std::numeric_limits<double>::max(), 2), "1.8e+308");
  EXPECT_EQ(output::format_percent(2e-5), "0.002%");
}

}  // namespace hastings::output_tests
