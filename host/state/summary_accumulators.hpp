// The moments and histograms into which every retained draw of the posterior is reduced.
#pragma once

#include <hastings/kernels/reductions/accumulators.hpp>
#include <span>
#include <vector>

#include "host/support/types.hpp"

namespace hastings {

struct SummaryAccumulators {
  /// Allocates zero moments and an empty histogram for each of `binnings`. Set `stride` and
  /// `bin_count` first.
  void allocate(std::span<const kernels::HistogramBinning> binnings) {
    for (const kernels::HistogramBinning& binning : binnings) {
      centres.push_back(binning.centre);
      inverse_scales.push_back(binning.inverse_scale);
      shifts.push_back(binning.shift);
    }
    moments.resize(binnings.size() * kernels::moment_row_count * stride);
    histograms.resize(binnings.size() * bin_count);
  }

  [[nodiscard]] kernels::HistogramBinning get_binning(int quantity) const {
    return {centres[quantity], inverse_scales[quantity], shifts[quantity]};
  }

  [[nodiscard]] std::vector<kernels::HistogramBinning> get_binnings() const {
    std::vector<kernels::HistogramBinning> binnings(centres.size());
    for (int q = 0; q < std::ssize(binnings); ++q) binnings[q] = get_binning(q);
    return binnings;
  }

  /// Returns one `kernels::MomentRow` of `quantity` for the first `chain_count` chains.
  [[nodiscard]] std::span<const double> get_moments(int quantity, int row, int chain_count) const {
    return std::span(moments).subspan(
        static_cast<std::size_t>(quantity * kernels::moment_row_count + row) * stride, chain_count);
  }

  [[nodiscard]] std::span<const u64> get_histogram(int quantity) const {
    return std::span(histograms).subspan(static_cast<std::size_t>(quantity) * bin_count, bin_count);
  }

  void serialize(auto& archive) {
    archive("stride", stride);
    archive("bin_count", bin_count);
    archive("centres", centres);
    archive("inverse_scales", inverse_scales);
    archive("shifts", shifts);
    archive("moments", moments);
    archive("histograms", histograms);
  }

  int stride = 0;  ///< The distance between rows of `moments`.
  int bin_count = 0;
  std::vector<double> centres;
  std::vector<double> inverse_scales;
  std::vector<int> shifts;
  std::vector<double> moments;  ///< Indexed [quantity][MomentRow][chain].
  std::vector<u64> histograms;  ///< Indexed [quantity][bin].
};

}  // namespace hastings
