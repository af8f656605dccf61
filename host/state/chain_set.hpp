// A run's chains with their proposals and temperatures.
#pragma once

#include <hastings/result.hpp>

#include "host/state/chain_storage.hpp"
#include "host/state/proposal.hpp"
#include "host/state/sample_set.hpp"
#include "host/state/superchain_layout.hpp"

namespace hastings {

struct ChainSet {
  [[nodiscard]] int get_level_count() const { return storage.level_count; }

  /// Call this after changing a proposal or moving chains.
  void invalidate_proposal_states() { storage.fill_row(kernels::proposal_state_row, undefined); }

  /// Returns untempered copies of the posterior level's `chains`, with that level's proposal.
  [[nodiscard]] ChainSet copy_posterior_chains(std::span<const int> chains) const;

  /// Returns the current points of the first 8,192 chains of `level`.
  [[nodiscard]] SampleSet collect_samples(int level) const;

  void serialize(auto& archive) {
    archive("storage", storage);
    archive("proposals", proposals);
    archive("betas", betas);
    archive("log_likelihood_offsets", log_likelihood_offsets);
    archive("superchains", superchains);
    archive("reference", reference);
  }

  ChainStorage storage;
  // One element per level:
  std::vector<Proposal> proposals;
  std::vector<double> betas;
  std::vector<double> log_likelihood_offsets{};  ///< Empty without tempering.

  SuperchainLayout superchains{};
  /// The parameters of a `kernels::ReferenceDensity`; empty unless a tempered prior is improper.
  std::vector<double> reference{};
};

}  // namespace hastings
