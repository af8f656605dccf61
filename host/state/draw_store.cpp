#include "host/state/draw_store.hpp"

#include <algorithm>
#include <bit>

namespace hastings {

DrawSelection Thinning::get_selection(u64 draw_count) const {
  if (max_draw_count == 0) return {};
  const u64 stored_chain_count = std::clamp<u64>(
      max_draw_count / std::clamp<u64>(draw_count, 1, drops_chains ? min_draws_per_chain : 1), 1,
      chain_count);
  const u64 max_draws_per_chain = max_draw_count / stored_chain_count;
  return {stored_chain_count, draw_count <= max_draws_per_chain
                                  ? 1
                                  : std::bit_ceil(draw_count / (max_draws_per_chain + 1) + 1)};
}

u64 Thinning::count_selected_before(u64 draw_number) const {
  u64 selected = 0;
  for (u64 first = 1; first < draw_number && max_draw_count > 0;) {
    // Once no more chains are dropped, the selection changes only when the stride doubles.
    const auto [width, stride] = get_selection(first);
    const u64 max_draws_per_chain = max_draw_count / width;
    const bool drops_more =
        first < min_draws_per_chain && get_selection(min_draws_per_chain).chain_count < width;
    const u64 end = drops_more ? first + 1
                    : max_draws_per_chain >= draw_number / stride
                        ? draw_number
                        : stride * (max_draws_per_chain + 1);
    selected += width * ((end - 1) / stride - (first - 1) / stride);
    first = end;
  }
  return selected;
}

void DrawStore::add(const Thinning& thinning, const Draws& block) {
  if (block.size() == 0 || thinning.max_draw_count == 0) return;
  first_chain_ = block.first_chain;
  column_count_ = block.columns;
  // Copy only the draws that are still selected at the end of the block.
  const DrawSelection last = thinning.get_selection(block.steps.back());
  const u64 width = column_count_ * last.count_chains_in(block);
  // A store from checkpoint format 1 may have dropped chains that `thinning` keeps.
  if (!rows_.empty() && rows_.front().size() < width) {
    rows_.clear();
    draw_numbers_.clear();
  }
  if (!rows_.empty() &&
      (draw_numbers_.front() % last.stride != 0 || rows_.front().size() != width)) {
    std::size_t remaining_count = 0;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (draw_numbers_[row] % last.stride != 0) continue;
      draw_numbers_[remaining_count] = draw_numbers_[row];
      rows_[remaining_count++] = std::vector(rows_[row].begin(), rows_[row].begin() + width);
    }
    draw_numbers_.resize(remaining_count);
    rows_.resize(remaining_count);
  }
  for (std::size_t draw = 0; draw < block.size(); ++draw) {
    if (block.steps[draw] % last.stride != 0) continue;
    const auto row = block.values.begin() + draw * block.chains * column_count_;
    draw_numbers_.push_back(block.steps[draw]);
    rows_.emplace_back(row, row + width);
  }
}

Draws DrawStore::get_draws(u64 thin) const {
  Draws all;
  if (rows_.empty()) return all;
  all.first_chain = first_chain_;
  all.columns = column_count_;
  all.chains = rows_.front().size() / column_count_;
  all.values.reserve(rows_.size() * rows_.front().size());
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    all.steps.push_back(draw_numbers_[row] * static_cast<std::int64_t>(thin));
    all.values.insert(all.values.end(), rows_[row].begin(), rows_[row].end());
  }
  return all;
}

}  // namespace hastings
