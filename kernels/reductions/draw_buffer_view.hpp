// The destination of the retained draws that the host has selected.
#pragma once

#include <hastings/math/qualifiers.hpp>

namespace hastings::kernels {

using math::u64;

/// `values` is indexed [draw][chain][column]. Draw numbers count retained draws from 1.
struct DrawBufferView {
  [[nodiscard]] HASTINGS_INLINE bool is_selected(u64 draw_number, int chain) const {
    return chain < first_chain + chain_count && (draw_number & (stride - 1)) == 0;
  }

  /// Stores the draw if it is selected. `get_value(i)` returns the chain's quantity i, and
  /// `get_value(log_density_row)` its log density.
  template <class GetValue>
  HASTINGS_INLINE void store_draw(u64 draw_number, int chain, int log_density_row,
                                  const GetValue& get_value) const {
    if (!is_selected(draw_number, chain)) return;
    const u64 draw = (draw_number - first_draw_number) / stride;
    double* row = values + (draw * chain_count + (chain - first_chain)) * column_count;
    for (int q = 0; q + 1 < column_count; ++q) row[q] = get_value(q);
    row[column_count - 1] = get_value(log_density_row);
  }

  double* values = nullptr;
  u64 first_draw_number = 0;
  u64 stride = 1;  ///< A power of two.
  int first_chain = 0;
  int chain_count = 0;
  int column_count = 0;
};

}  // namespace hastings::kernels
