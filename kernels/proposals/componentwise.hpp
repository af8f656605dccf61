// Metropolis within Gibbs.
#pragma once

#include <hastings/kernels/proposals/periodic.hpp>
#include <hastings/kernels/proposals/proposal.hpp>
#include <hastings/kernels/random/walk_rng.hpp>

namespace hastings::kernels {

/// Step t adds Gaussian noise to coordinate t mod dimension, and leaves the others.
struct ComponentwiseProposal : ProposalDefaults {
  static constexpr const char* name = "componentwise";

  template <class T>
  struct Parameters {
    const T* scales = nullptr;  ///< The standard deviation for each coordinate.
    const T* periodic_centres = nullptr;
  };

  template <class Real, class Workspace>
  class Move : public MoveDefaults<Real> {
    using T = typename Real::Value;
    using Vector = typename Workspace::Vector;

   public:
    HASTINGS_INLINE Move(const Parameters<T>& parameters, Workspace& /*workspace*/)
        : parameters_(parameters) {}

    static HASTINGS_INLINE WalkRng<Real> make_rng(const CounterRng<Real>& counter,
                                                  int /*dimension*/) {
      return {counter, 1};
    }

    template <class Target>
    HASTINGS_INLINE ProposalResult<Real> propose(const Chain<Real, Vector>& chain,
                                                 const Vector& candidate, const Target& target,
                                                 const WalkRng<Real>& rng) const {
      const int coordinate = static_cast<int>(rng.get_step_index() % candidate.size());
      const Real shift =
          math::convert<Real>(rng.get_first_normal()) * parameters_.scales[coordinate];
      HASTINGS_UNROLL
      for (int i = 0; i < candidate.size(); ++i)
        candidate.set(i, i == coordinate ? chain.x[i] + shift : chain.x[i]);
      wrap_periodic_coordinates(candidate, parameters_.periodic_centres);
      return {target.compute_density(candidate)};
    }

   private:
    const Parameters<T>& parameters_;
  };
};

}  // namespace hastings::kernels
