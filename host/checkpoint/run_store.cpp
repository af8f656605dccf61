#include "host/checkpoint/run_store.hpp"

#include "host/checkpoint/coalescer.hpp"
#include "host/output/chain_concatenation.hpp"
#include "host/output/publisher.hpp"

namespace hastings {

void RunStore::add_draws(const Draws& block) {
  if (block.size() == 0 || thinning_.max_draw_count == 0) return;
  const auto write = [&](u64 position, std::span<const double> values) {
    directory.write_draws(position, values);
  };
  Coalescer<const double, decltype(write)> writes(write);
  u64 position = get_position(block.steps.front());
  for (std::size_t draw = 0; draw < block.size(); ++draw) {
    const DrawSelection selection = thinning_.get_selection(block.steps[draw]);
    if (block.steps[draw] % selection.stride != 0) continue;
    writes.add(position + block.first_chain * column_count_,
               std::span(block.values)
                   .subspan(draw * block.chains * column_count_,
                            selection.count_chains_in(block) * column_count_));
    position += selection.chain_count * column_count_;
  }
  writes.finish();
}

u64 RunStore::publish(const Result& result, u64 draw_count) {
  const DrawSelection selection = thinning_.get_selection(draw_count);
  const auto read = [&](std::size_t /*group*/, Range chains, Range draws,
                        std::span<double> values) {
    directory.read_draws(draws, values, [&](u64 draw) {
      return get_position((draw + 1) * selection.stride) + chains.first * column_count_;
    });
  };
  const u64 draws_per_chain = selection.chain_count > 0 ? draw_count / selection.stride : 0;
  StoredDraws stored{
      {},  selection.chain_count, draws_per_chain, column_count_, selection.stride * result.thin,
      read};
  if (!thinning_.drops_chains)
    stored = concatenate_chains(stored, choose_concatenated_chain_count(stored, result));
  directory.publish({.model_file = directory.record.model_file,
                     .metadata = result,
                     .draws = stored,
                     .group_count = std::nullopt,
                     .for_each_result = [&](const ResultVisitor& visit) { visit(result); }},
                    draw_count > 0 && !result.interrupted);
  return stored.chain_count * stored.draws_per_chain;
}

}  // namespace hastings
