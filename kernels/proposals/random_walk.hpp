// The Gaussian random walk.
#pragma once

#include <hastings/kernels/proposals/matrix_view.hpp>
#include <hastings/kernels/proposals/periodic.hpp>
#include <hastings/kernels/proposals/proposal.hpp>
#include <hastings/kernels/random/walk_rng.hpp>

namespace hastings::kernels {

template <class Real>
struct WalkMoveDefaults : MoveDefaults<Real> {
  static HASTINGS_INLINE WalkRng<Real> make_rng(const CounterRng<Real>& counter, int dimension) {
    return {counter, dimension};
  }
};

/// x' = x + s L e, where e is standard normal. The per-chain state is the scale s.
struct RandomWalkProposal : ProposalDefaults {
  static constexpr const char* name = "random_walk";
  static constexpr bool uses_curand_variates = false;
  static constexpr int vector_count = 1;
  static constexpr int max_register_dimension = 32;

  template <class T>
  struct Parameters {
    MatrixView<T> factor;  ///< L, a factor of the covariance.
    const T* periodic_centres = nullptr;
    // Robbins-Monro multipliers of s, and its upper bound. All are 1 except in the scale search.
    T accept_scale_factor = 1;
    T reject_scale_factor = 1;
    T max_scale = 1;
  };

  template <class Real, class Workspace>
  class Move : public WalkMoveDefaults<Real> {
    using T = typename Real::Value;
    using Vector = typename Workspace::Vector;

   public:
    HASTINGS_INLINE Move(const Parameters<T>& parameters, Workspace& workspace)
        : parameters_(parameters), noise_(workspace.allocate_vector()) {}

    template <class Target>
    HASTINGS_INLINE void load_state(const Real& stored, const Chain<Real, Vector>& /*chain*/,
                                    const Target& /*target*/) {
      scale_ = select(isnan(stored), 1, stored);
    }

    template <class Target>
    HASTINGS_INLINE ProposalResult<Real> propose(const Chain<Real, Vector>& chain,
                                                 const Vector& candidate, const Target& target,
                                                 const WalkRng<Real>& rng) const {
      const MatrixView<T> factor = parameters_.factor;
      const bool is_diagonal = factor.shape == MatrixShape::diagonal;
      rng.for_each_normal(candidate.size(), [&](int i, const Noise<Real>& normal) {
        const Real scaled = math::convert<Real>(normal) * scale_;
        if (is_diagonal) {
          candidate.set(i, chain.x[i] + scaled * factor.data[i]);
        } else {
          noise_.set(i, scaled);
        }
      });
      if (!is_diagonal) {
        HASTINGS_UNROLL
        for (int i = 0; i < candidate.size(); ++i)
          candidate.set(i, chain.x[i] + factor.multiply_row(i, noise_));
      }
      wrap_periodic_coordinates(candidate, parameters_.periodic_centres);
      return {target.compute_density(candidate)};
    }

    template <class Mask>
    HASTINGS_INLINE void update_state(const Mask& accepted) {
      scale_ =
          select(accepted, min(scale_ * parameters_.accept_scale_factor, parameters_.max_scale),
                 scale_ * parameters_.reject_scale_factor);
    }

    [[nodiscard]] HASTINGS_INLINE Real get_state() const { return scale_; }

   private:
    const Parameters<T>& parameters_;
    Vector noise_;
    Real scale_;
  };
};

/// The special case of a diagonal L, s = 1, no periodic coordinate and no reference density, which
/// has no branch.
struct DiagonalRandomWalkProposal : ProposalDefaults {
  static constexpr const char* name = "diagonal_random_walk";
  static constexpr bool uses_curand_variates = false;
  static constexpr bool supports_reference_density = false;

  template <class T>
  using Parameters = RandomWalkProposal::Parameters<T>;

  template <class Real, class Workspace>
  class Move : public WalkMoveDefaults<Real> {
    using T = typename Real::Value;
    using Vector = typename Workspace::Vector;

   public:
    HASTINGS_INLINE Move(const Parameters<T>& parameters, Workspace& /*workspace*/)
        : scales_(parameters.factor.data) {}

    template <class Target>
    HASTINGS_INLINE ProposalResult<Real> propose(const Chain<Real, Vector>& chain,
                                                 const Vector& candidate, const Target& target,
                                                 const WalkRng<Real>& rng) const {
      rng.for_each_normal(candidate.size(), [&](int i, const Noise<Real>& normal) {
        candidate.set(i, chain.x[i] + math::convert<Real>(normal) * scales_[i]);
      });
      return {target.compute_density(candidate)};
    }

   private:
    const T* scales_;
  };
};

}  // namespace hastings::kernels
