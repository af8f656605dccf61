// The counter-based random number generators, in scalar and SIMD form.
#include <array>
#include <cmath>
#include <hastings/kernels/random/walk_rng.hpp>
#include <set>
#include <vector>

#include "tests/math/number_types.hpp"
#include "tests/test_support.hpp"

#ifdef HASTINGS_WITH_CUDA
#include <vector_types.h>

#include <nv/target>
#define QUALIFIERS inline
#include <curand_philox4x32_x.h>
#endif

namespace hastings::tests {

using kernels::CounterRng;
using kernels::RandomStream;
using kernels::u32;
using kernels::u64;
using ScalarRng = CounterRng<math::Scalar<float>>;

TEST(Philox, MatchesTheKnownAnswerVector) {
  const auto words = kernels::compute_philox(0, 0, 0U, 0, 0);
  EXPECT_EQ((std::array{words.x, words.y, words.z, words.w}),
            (std::array{0x6627e8d5U, 0xe169c58dU, 0xbc57ac4cU, 0x9b00dbd8U}));
}

TEST(Philox, MatchesCurand) {
#ifdef HASTINGS_WITH_CUDA
  for (u32 i = 1; i < 1000; ++i) {
    const uint4 counter{i * 2654435761U, ~i, i << 20, i * i};
    const uint4 expected = curand_Philox4x32_10(counter, {i * 40503U, 0xffffff00U + i});
    const auto actual = kernels::compute_philox(counter.x, counter.y, counter.z, counter.w,
                                                u64{0xffffff00U + i} << 32 | (i * 40503U));
    ASSERT_EQ((std::array{actual.x, actual.y, actual.z, actual.w}),
              (std::array{expected.x, expected.y, expected.z, expected.w}));
  }
#else
  GTEST_SKIP() << "built without CUDA";
#endif
}

template <class Real>
class LaneNoise : public ::testing::Test {};
using LaneTypes = ::testing::Types<math::Lanes<float>, math::Lanes<double>>;
TYPED_TEST_SUITE(LaneNoise, LaneTypes, ::testing::internal::DefaultNameGenerator);

TYPED_TEST(LaneNoise, MatchesTheScalarGeneratorInEachLane) {
  constexpr int lane_count = TypeParam::lanes;
  for (u64 step = 1; step < kernels::max_step_index; step *= 3) {
    const auto block =
        CounterRng<TypeParam>(7, 3, 128, step).generate_block(RandomStream::mixture, 5);
    const auto normals = CounterRng<TypeParam>::to_normals(block.z, block.w);
    u32 x_words[lane_count];
    u32 y_words[lane_count];
    float first[lane_count];
    float second[lane_count];
    block.x.store(x_words);
    block.y.store(y_words);
    normals.first.store(first);
    normals.second.store(second);
    for (int lane = 0; lane < lane_count; ++lane) {
      const auto scalar_block =
          ScalarRng(7, 3, 128 + lane, step).generate_block(RandomStream::mixture, 5);
      ASSERT_EQ(x_words[lane], scalar_block.x);
      ASSERT_EQ(y_words[lane], scalar_block.y);
      // Near u = 1 the square root magnifies the last bit of u.
      ASSERT_NEAR(first[lane], ScalarRng::to_normals(scalar_block.z, scalar_block.w).first.value,
                  2e-5);
      ASSERT_NEAR(second[lane], ScalarRng::to_normals(scalar_block.z, scalar_block.w).second.value,
                  2e-5);
    }
  }
}

TYPED_TEST(LaneNoise, IsFiniteAtTheExtremeWords) {
  using Rng = CounterRng<TypeParam>;
  for (const u32 word : {0U, 1U, 0x80000000U, 0xffffffffU}) {
    EXPECT_GT(get_last_lane(Rng::to_uniform(word)), 0);
    EXPECT_LE(get_last_lane(Rng::to_log_uniform(word)), 0);
    EXPECT_LT(std::abs(get_last_lane(Rng::to_normals(word, word).second)), 7);
  }
}

TYPED_TEST(LaneNoise, WalkNormalsMatchBoxMullerAndAreExactlySymmetric) {
  using Rng = kernels::WalkRng<TypeParam>;
  constexpr u32 half_turn = 0x800;
  for (u32 i = 0; i < 2000; ++i) {
    const u32 word = i % 2 == 0 ? i * 2654435761U : ~(i * i);
    const auto actual = Rng::to_normals(word);
    const auto opposite = Rng::to_normals(word ^ half_turn);
    ASSERT_EQ(get_last_lane(actual.first), -get_last_lane(opposite.first));
    ASSERT_EQ(get_last_lane(actual.second), -get_last_lane(opposite.second));
    const double radius = std::sqrt(-2 * std::log(((word >> 12) + 0.5) * 0x1p-20));
    const double angle = ((word & 0xfffU) + 0.5) * (2 * pi * 0x1p-12);
    ASSERT_NEAR(get_last_lane(actual.first), radius * std::sin(angle), 1.5e-4 * radius);
    ASSERT_NEAR(get_last_lane(actual.second), radius * std::cos(angle), 1.5e-4 * radius);
  }
}

// Consecutive steps use one Philox block, and adjacent coordinates use one Box-Muller radius.
TEST(Noise, WalkVariatesAreUncorrelatedAcrossTwoSteps) {
  using ScalarWalkRng = kernels::WalkRng<math::Scalar<float>>;
  constexpr int chain_count = 10'000;
  for (const int dimension : {1, 2, 11}) {
    const int count = 2 * (dimension + 1);
    std::vector<double> products(count * count);
    for (u32 chain = 0; chain < chain_count; ++chain) {
      std::vector<double> values;
      ScalarWalkRng rng(ScalarRng(get_test_seed(), 0, chain, 6), dimension);
      for (const u64 step : {6, 7}) {
        rng.begin_step(step);
        values.push_back(std::sqrt(12) * (std::exp(rng.get_log_uniform().value) - 0.5));
        rng.for_each_normal(dimension, [&](int, auto normal) { values.push_back(normal.value); });
      }
      for (int i = 0; i < count * count; ++i) products[i] += values[i / count] * values[i % count];
    }
    // The tolerance has one extra standard error, to correct for hundreds of comparisons.
    for (int i = 0; i < count * count; ++i) {
      const int expected = i / count == i % count ? 1 : 0;
      ASSERT_NEAR(products[i] / chain_count, expected,
                  (max_standard_errors + 1) * std::sqrt((1.0 + expected) / chain_count));
    }
  }
}

TEST(Noise, HasDisjointCountersForEveryStream) {
  std::set<std::array<u32, 2>> unique_outputs;
  std::size_t count = 0;
  for (const u64 step : {u64{0}, u64{1}, u64{1} << 32, kernels::max_step_index - 1}) {
    for (const RandomStream stream :
         {RandomStream::step, RandomStream::mixture, RandomStream::sequential,
          RandomStream::replica_swap, RandomStream::initialization, RandomStream::walk}) {
      for (const u32 block : {0U, 1U, (1U << kernels::block_index_bits) - 1}) {
        for (u32 index = 0; index < 4; ++index, ++count) {
          const auto words = ScalarRng(1, index / 2, index % 2, step).generate_block(stream, block);
          unique_outputs.insert({words.x, words.y});
        }
      }
    }
  }
  EXPECT_EQ(unique_outputs.size(), count);
}

}  // namespace hastings::tests
