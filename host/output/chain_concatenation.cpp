#include "host/output/chain_concatenation.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <numeric>
#include <vector>

#include "host/state/superchain_layout.hpp"

namespace hastings {
namespace {

constexpr std::size_t conventional_chain_count = 4;

/// Fills `values`, indexed [draw][chain][column], from chains of `chain_length` concatenated draws.
void read_concatenated_draws(const StoredDraws& source, std::size_t chain_length, std::size_t group,
                             Range chains, Range draws, std::span<double> values) {
  const std::size_t source_length = source.draws_per_chain;
  const std::size_t column_count = source.column_count;
  std::vector<double> block;
  for (std::size_t chain = 0; chain < chains.count; ++chain) {
    const std::size_t first = (chains.first + chain) * chain_length + draws.first;
    const std::size_t last = first + draws.count - 1;
    const Range source_chains{first / source_length,
                              last / source_length - first / source_length + 1};
    const Range source_draws = source_chains.count == 1 ? Range{first % source_length, draws.count}
                                                        : Range{0, source_length};
    block.resize(source_chains.count * source_draws.count * column_count);
    source.read(group, source_chains, source_draws, block);
    for (std::size_t index = first; index <= last; ++index) {
      const std::size_t row = (index % source_length - source_draws.first) * source_chains.count +
                              index / source_length - source_chains.first;
      std::copy_n(&block[row * column_count], column_count,
                  &values[((index - first) * chains.count + chain) * column_count]);
    }
  }
}

/// Returns the indices `chains`, by increasing mean of the quantity with the largest R-hat.
std::vector<std::size_t> sort_chains_by_mean(const Result& result,
                                             std::vector<std::size_t> chains) {
  const auto worst = std::ranges::max_element(
      result.summaries, {}, [](const Summary& summary) { return std::fmax(summary.rhat, 0); });
  const std::size_t column = worst - result.summaries.begin();
  std::vector<double> sums(chains.size());
  for (std::size_t draw = 0; draw < result.draws.size(); ++draw) {
    for (const std::size_t chain : chains) sums[chain] += result.draws(draw, chain, column);
  }
  std::ranges::stable_sort(chains, [&](std::size_t a, std::size_t b) {
    return std::is_lt(std::strong_order(sums[a], sums[b]));
  });
  return chains;
}

}  // namespace

std::size_t choose_concatenated_chain_count(const StoredDraws& source, const Result& result) {
  if (!result.converged) {
    // Concatenation would average away a disagreement. If the chains are too short for split R-hat,
    // only those that share an initial point are concatenated.
    constexpr std::size_t min_draws_for_rhat = 4;
    if (source.draws_per_chain >= min_draws_for_rhat) return source.chain_count;
    const auto chain_count = static_cast<int>(result.chains);
    const int superchain_size =
        make_superchain_layout(chain_count, chain_count).chains_per_superchain;
    return std::max(min_concatenated_chain_count, source.chain_count / superchain_size);
  }
  // For chains that agree, split R-hat is about 1 + 1 / (the ESS of one chain).
  constexpr double min_ess_per_chain = 1000;
  auto ess = static_cast<double>(source.chain_count * source.draws_per_chain);
  for (const Summary& summary : result.summaries)
    ess = std::fmin(ess, std::fmin(summary.ess, summary.ess_tail));
  for (const std::size_t chain_count : {source.chain_count, conventional_chain_count}) {
    if (ess >= min_ess_per_chain * chain_count) return chain_count;
  }
  return min_concatenated_chain_count;
}

StoredDraws concatenate_chains(StoredDraws source, std::size_t chain_count) {
  if (source.chain_count <= std::max(chain_count, conventional_chain_count)) return source;
  StoredDraws concatenated = source;
  const std::size_t chain_length = source.chain_count * source.draws_per_chain / chain_count;
  concatenated.chain_count = chain_count;
  concatenated.draws_per_chain = chain_length;
  concatenated.draws_per_source_chain = source.draws_per_chain;
  concatenated.read = [source = std::move(source), chain_length](
                          std::size_t group, Range chains, Range draws, std::span<double> values) {
    read_concatenated_draws(source, chain_length, group, chains, draws, values);
  };
  return concatenated;
}

std::vector<double> arrange_for_concatenation(const Result& result) {
  const Draws& draws = result.draws;
  std::vector<std::size_t> chains(draws.chains);
  std::ranges::iota(chains, 0UZ);
  if (!result.converged && draws.chains > conventional_chain_count)
    chains = sort_chains_by_mean(result, std::move(chains));
  std::vector<double> values;
  values.reserve(draws.size() * draws.chains * (draws.columns + source_column_count));
  for (std::size_t draw = 0; draw < draws.size(); ++draw) {
    for (const std::size_t chain : chains) {
      values.append_range(
          std::span(draws.values)
              .subspan((draw * draws.chains + chain) * draws.columns, draws.columns));
      values.push_back(static_cast<double>(chain));
      values.push_back(static_cast<double>(draws.steps[draw]));
    }
  }
  return values;
}

}  // namespace hastings
