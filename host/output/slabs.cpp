#include "host/output/slabs.hpp"

#include <algorithm>
#include <vector>

namespace hastings::output {
namespace {

/// Returns how many items of `item_size` values fit in a slab, clamped to [1, `item_count`].
std::size_t get_items_per_slab(std::size_t item_count, std::size_t item_size) {
  return std::clamp<std::size_t>(values_per_slab / item_size, 1, item_count);
}

template <class Visit>
void for_each_chunk(Range range, std::size_t chunk_size, Visit visit) {
  for (std::size_t offset = 0; offset < range.count; offset += chunk_size) {
    visit(Range{range.first + offset, std::min(chunk_size, range.count - offset)});
  }
}

}  // namespace

void for_each_slab(const StoredDraws& stored, const FilePartition& partition, SlabShape shape,
                   const std::function<void(const Slab&)>& visit) {
  const std::size_t chain_size = stored.draws_per_chain * stored.column_count;
  const std::size_t group_size = partition.chains.count * chain_size;
  if (group_size == 0 || partition.groups.count == 0) return;

  // A wider tile would save few reads, and split each chain into more writes.
  constexpr std::size_t values_per_read = 256;
  const std::size_t min_chain_count =
      shape == SlabShape::tiles
          ? std::min(partition.chains.count, values_per_read / stored.column_count)
          : 1;
  const std::size_t max_chain_count =
      std::max(min_chain_count, get_items_per_slab(partition.chains.count, chain_size));
  const std::size_t max_draw_count =
      get_items_per_slab(stored.draws_per_chain, max_chain_count * stored.column_count);
  const std::size_t max_group_count = get_items_per_slab(partition.groups.count, group_size);
  std::vector<double> buffer(max_group_count * max_chain_count * max_draw_count *
                             stored.column_count);

  for_each_chunk(partition.groups, max_group_count, [&](Range groups) {
    for_each_chunk(partition.chains, max_chain_count, [&](Range chains) {
      for_each_chunk({0, stored.draws_per_chain}, max_draw_count, [&](Range draws) {
        const std::size_t values_per_group = chains.count * draws.count * stored.column_count;
        const std::span values(buffer.data(), groups.count * values_per_group);
        for (std::size_t i = 0; i < groups.count; ++i) {
          stored.read(groups.first + i, chains, draws,
                      values.subspan(i * values_per_group, values_per_group));
        }
        visit({groups, chains, draws, stored.column_count, values});
      });
    });
  });
}

}  // namespace hastings::output
