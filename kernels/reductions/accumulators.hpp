// What each retained value adds to the summaries. Thrust applies these functions on a GPU, and the
// CPU applies them to a tile while it is still in cache.
#pragma once

#include <hastings/math/qualifiers.hpp>

namespace hastings::kernels {

using math::u32;
using math::u64;

/// The running sums of one chain and one quantity, over deviations from the binning's centre. They
/// are added in step order, so they do not depend on how the work is partitioned.
enum MomentRow : int { sum_row, square_sum_row, above_centre_count_row, moment_row_count };

HASTINGS_INLINE void add_moments(double deviation, double& sum, double& square_sum,
                                 double& above_centre_count) {
  sum += deviation;
  square_sum += deviation * deviation;
  above_centre_count += deviation > 0 ? 1 : 0;
}

/// Log-linear histogram bins: equal near the centre, and widening geometrically away from it.
/// A bin's index is the leading bits of the float 1 + |value - centre| * inverse_scale.
struct HistogramBinning {
  static constexpr int bits_of_one = 0x3f800000;

  [[nodiscard]] HASTINGS_INLINE int get_bin_index(double deviation, int bin_count) const {
    const auto z = static_cast<float>(deviation * inverse_scale);
    const int distance = (__builtin_bit_cast(int, __builtin_fabsf(z) + 1) - bits_of_one) >> shift;
    const int half = bin_count / 2;
    const int clamped = distance < half - 1 ? distance : half - 1;
    return half + (clamped ^ -static_cast<int>(z < 0));
  }

  [[nodiscard]] double get_lower_edge(int bin_index, int bin_count) const {
    const int offset = bin_index - bin_count / 2;
    const u32 bits = bits_of_one + (static_cast<u32>(offset < 0 ? -offset : offset) << shift);
    const double distance = (__builtin_bit_cast(float, bits) - 1.0) / inverse_scale;
    return offset < 0 ? centre - distance : centre + distance;
  }

  double centre = 0;
  double inverse_scale = 1;
  int shift = 0;  ///< 23 minus the log2 of the number of bins per doubling.
};

/// The per-chain moments and the binnings of all quantities, as a kernel receives them.
struct AccumulatorView {
  double* moments =
      nullptr;           ///< Indexed [quantity][MomentRow][chain]; null if nothing is summarised.
  long long stride = 0;  ///< The distance between rows of `moments`.
  const HistogramBinning* binnings = nullptr;  ///< One per quantity.
  int bin_count = 0;
};

}  // namespace hastings::kernels
