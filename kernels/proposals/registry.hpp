// The list of proposals, from which every back end and the command's --proposal are generated.
#pragma once

#include <hastings/kernels/metropolis_hastings.hpp>
#include <hastings/kernels/type_list.hpp>

// For each header here, the build also compiles host/adaptation/adapters/<same name>.cpp.
#include <hastings/kernels/proposals/componentwise.hpp>
#include <hastings/kernels/proposals/random_walk.hpp>
#include <hastings/kernels/proposals/transport_mixture.hpp>
#include <hastings/kernels/proposals/user_defined.hpp>

namespace hastings::kernels {

/// A proposal's index is its value of `hastings::Method`, which checkpoints store. Add at the end.
using Proposals =
    TypeList<TransportMixtureProposal, RandomWalkProposal, ComponentwiseProposal, UserProposal>;

/// A model has one kernel for each of these, so that none pays for another's registers.
using ProposalKernels = Proposals::Append<DiagonalRandomWalkProposal>;

template <Proposal P>
inline constexpr ProposalKind proposal_kind{ProposalKernels::index_of<P>};

struct WorkspaceCapacity {
  int vector_count = 0;
  int noise_vector_count = 0;
};

/// The number of vectors that a workspace needs in each buffer to serve any proposal.
inline constexpr WorkspaceCapacity workspace_capacity = []<Proposal... P>(TypeList<P...>) {
  WorkspaceCapacity capacity;
  const auto raise_to = [](int& count, int required) {
    count = count < required ? required : count;
  };
  (raise_to(capacity.vector_count, step_vector_count + P::vector_count), ...);
  (raise_to(capacity.noise_vector_count, P::noise_vector_count), ...);
  return capacity;
}(ProposalKernels{});

}  // namespace hastings::kernels
