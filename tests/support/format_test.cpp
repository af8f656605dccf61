#include "host/support/format.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <format>
#include <limits>
#include <numbers>
#include <ranges>
#include <string>
#include <vector>

namespace hastings::support_tests {
namespace {

using DoubleLimits = std::numeric_limits<double>;

/// Compares bit patterns, so that -0 differs from 0.
testing::AssertionResult is_round_trip_exact(double value) {
  const std::string text = format_number(value);
  const char* const end = text.data() + text.size();
  double parsed = 0;
  const auto result = std::from_chars(text.data(), end, parsed);
  if (result.ec == std::errc{} && result.ptr == end &&
      std::bit_cast<std::uint64_t>(parsed) == std::bit_cast<std::uint64_t>(value)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << std::format("{:a} was formatted as {:?}", value, text);
}

TEST(FormatNumber, UsesFixedNotationForModerateMagnitudes) {
  EXPECT_EQ(format_number(100000), "100000");
  EXPECT_EQ(format_number(-100000), "-100000");
  EXPECT_EQ(format_number(1e15), "1000000000000000");
  EXPECT_EQ(format_number(std::nextafter(1e16, 0)), "9999999999999998");
  EXPECT_EQ(format_number(1e-4), "0.0001");
}

TEST(FormatNumber, UsesScientificNotationForExtremeMagnitudes) {
  EXPECT_EQ(format_number(1e16), "1e+16");
  EXPECT_EQ(format_number(-1e16), "-1e+16");
  EXPECT_EQ(format_number(1e-5), "1e-05");
  EXPECT_EQ(format_number(std::nextafter(1e-4, 0)), "9.999999999999999e-05");
}

TEST(FormatNumber, WritesShortestRepresentation) {
  EXPECT_EQ(format_number(0.1), "0.1");
  EXPECT_EQ(format_number(0.1 + 0.2), "0.30000000000000004");
}

TEST(FormatNumber, FormatsSignedZeroAndNonFiniteValues) {
  EXPECT_EQ(format_number(0.0), "0");
  EXPECT_EQ(format_number(-0.0), "-0");
  EXPECT_EQ(format_number(DoubleLimits::infinity()), "inf");
  EXPECT_EQ(format_number(-DoubleLimits::infinity()), "-inf");
  EXPECT_EQ(format_number(DoubleLimits::quiet_NaN()), "nan");
}

TEST(FormatNumber, RoundTripsBoundaryValues) {
  for (const double value :
       {-0.0, DoubleLimits::denorm_min(), -DoubleLimits::min(), DoubleLimits::max(),
        DoubleLimits::lowest(), DoubleLimits::infinity(), -std::nextafter(1e-4, 1)}) {
    EXPECT_TRUE(is_round_trip_exact(value));
  }
}

TEST(FormatNumber, RoundTripsEveryBinaryExponent) {
  for (int exponent = DoubleLimits::min_exponent - DoubleLimits::digits;
       exponent <= DoubleLimits::max_exponent; ++exponent) {
    for (const double significand :
         {0.5, -0.7, 2.0 / 3, -std::numbers::ln2, std::nextafter(1.0, 0)}) {
      ASSERT_TRUE(is_round_trip_exact(std::ldexp(significand, exponent)));
    }
  }
}

TEST(AppendNumber, PreservesExistingText) {
  std::string text = "x=";
  append_number(text, 100000);
  EXPECT_EQ(text, "x=100000");
}

TEST(Join, InsertsSeparatorOnlyBetweenElements) {
  EXPECT_EQ(join(std::vector<int>{}, ", "), "");
  EXPECT_EQ(join(std::vector{100000}, ", "), "100000");
  EXPECT_EQ(join(std::vector{1, 2, 3}, ", "), "1, 2, 3");
}

TEST(Join, PreservesEmptyElementsAndBraces) {
  EXPECT_EQ(join(std::vector<std::string>{"", "{}", ""}, "|"), "|{}|");
}

TEST(Join, AcceptsViews) {
  const std::vector values{100000.0, 1e-5};
  EXPECT_EQ(join(values | std::views::transform(format_number), " "), "100000 1e-05");
}

}  // namespace
}  // namespace hastings::support_tests
