// Chains that share an initial point form a superchain, which nested R-hat compares with the others
// (Margossian et al.).
#pragma once

#include <algorithm>

namespace hastings {

struct SuperchainLayout {
  [[nodiscard]] int get_superchain_index(int chain) const {
    return chain / chains_per_superchain % superchain_count;
  }

  void serialize(auto& archive) {
    archive("chains_per_superchain", chains_per_superchain);
    archive("superchain_count", superchain_count);
  }

  int chains_per_superchain = 1;
  int superchain_count = 1;
};

/// Returns the layout of `chain_count` chains that are cloned from at most `point_count` points.
constexpr SuperchainLayout make_superchain_layout(int chain_count, int point_count) {
  const int size = chain_count >= 512 ? 16 : chain_count >= 128 ? 8 : chain_count >= 64 ? 4 : 1;
  return {size, std::min(point_count, (chain_count + size - 1) / size)};
}

}  // namespace hastings
