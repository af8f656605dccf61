// The proposal that a model defines with `propose(to, from, rng)`.
#pragma once

#include <hastings/kernels/proposals/proposal.hpp>

namespace hastings::kernels {

/// The model's code is compiled with the target, so this forwards to the target.
struct UserProposal : ProposalDefaults {
  static constexpr const char* name = "user_defined";
  static constexpr bool needs_user_proposal = true;

  template <class T>
  struct Parameters {};

  template <class Real, class Workspace>
  struct Move : MoveDefaults<Real> {
    using Vector = typename Workspace::Vector;

    HASTINGS_INLINE Move(const Parameters<typename Real::Value>& /*parameters*/,
                         Workspace& /*workspace*/) {}

    template <class Target>
    HASTINGS_INLINE ProposalResult<Real> propose(const Chain<Real, Vector>& chain,
                                                 const Vector& candidate, const Target& target,
                                                 const StepRng<Real>& rng) const {
      const Real log_hastings_ratio = target.propose(chain.x, candidate, rng.get_counter());
      return {target.compute_density(candidate), log_hastings_ratio};
    }
  };
};

}  // namespace hastings::kernels
