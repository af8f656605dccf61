// The Monte Carlo error of a few long chains, from the means of a bounded number of batches.
#pragma once

#include <hastings/result.hpp>
#include <vector>

#include "host/state/summary_accumulators.hpp"

namespace hastings {

class BatchMeans {
 public:
  /// `draws` must contain every chain, and continue from the draws of the previous call.
  void add(const Draws& draws, const SummaryAccumulators& accumulators);

  /// Returns the variance of the mean of `row` over all draws so far. While each batch is one draw,
  /// it is Stan's and ArviZ's estimate: split chains, and Geyer's initial monotone sequence.
  [[nodiscard]] double estimate_variance_of_mean(int quantity, kernels::MomentRow row) const;

  void serialize(auto& archive) {
    archive("chain_count", chain_count_);
    archive("quantity_count", quantity_count_);
    archive("batch_length", batch_length_);
    archive("draw_count", draw_count_);
    archive("sums", sums_);
  }

 private:
  [[nodiscard]] std::size_t get_batch_stride() const {
    return chain_count_ * quantity_count_ * kernels::moment_row_count;
  }
  /// Returns two series of batch means per chain: its first half and its last half.
  [[nodiscard]] std::vector<std::vector<double>> compute_half_chain_means(int quantity,
                                                                          int row) const;

  u64 chain_count_ = 0;
  u64 quantity_count_ = 0;
  u64 batch_length_ = 1;  ///< Draws per batch; it doubles when there are too many batches.
  u64 draw_count_ = 0;
  std::vector<double> sums_;  ///< [batch][chain][quantity][MomentRow]
};

}  // namespace hastings
