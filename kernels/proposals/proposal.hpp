// What a proposal provides to the step. docs/architecture.md explains how to add one.
#pragma once

#include <hastings/kernels/chain_state.hpp>
#include <hastings/kernels/random/step_rng.hpp>
#include <hastings/kernels/workspace.hpp>

namespace hastings::kernels {

using math::any;

template <class Real>
struct ProposalResult {
  Density<Real> density;  ///< The target's density at the candidate x'.
  /// log q(x | x') - log q(x' | x). A symmetric proposal leaves the negative zero, whose addition
  /// the compiler removes.
  Real log_hastings_ratio = -0.0;
  /// False for a local move in a cycle that has global moves; it does not reset the holding time.
  bool is_global = true;
};

/// The members of a proposal that most proposals do not change.
struct ProposalDefaults {
  /// The number of vectors of each precision that `Move` allocates from the workspace.
  static constexpr int vector_count = 0;
  static constexpr int noise_vector_count = 0;
  /// Above this dimension, unrolled GPU loops compile slowly and spill, so chains stay in memory.
  static constexpr int max_register_dimension = 64;
  /// Up to this dimension, a model file's kernel is limited to 128 registers unless that spills.
  static constexpr int max_register_limited_dimension = 0;
  /// If true, a GPU reads the parameters and the model's data in each step. That suits a long step,
  /// which needs the registers that they would occupy.
  static constexpr bool reloads_inputs = false;
  /// If true, an f64 kernel gets its uniform and normal variates from cuRAND's transforms.
  static constexpr bool uses_curand_variates = true;
  static constexpr bool needs_user_proposal = false;
  static constexpr bool supports_reference_density = true;
};

/// The members of a `Move` with full-precision noise and no per-chain state.
template <class Real>
struct MoveDefaults {
  static HASTINGS_INLINE StepRng<Real> make_rng(const CounterRng<Real>& counter,
                                                int /*dimension*/) {
    return StepRng<Real>(counter);
  }

  /// Called before the first step of a launch. `stored` is what `get_state()` last returned for the
  /// chain, or NaN if the chain or the parameters have changed since then.
  template <class Vector, class Target>
  static HASTINGS_INLINE void load_state(const Real& /*stored*/,
                                         const Chain<Real, Vector>& /*chain*/,
                                         const Target& /*target*/) {}

  /// Called after the accept test of each step.
  template <class Mask>
  static HASTINGS_INLINE void update_state(const Mask& /*accepted*/) {}

  /// Returns the value that persists in `proposal_state_row` between launches.
  [[nodiscard]] static HASTINGS_INLINE Real get_state() { return not_a_number; }
};

/// The concept below is checked for one scalar chain, on a target that is only declared.
namespace archetype {

using Real = math::Scalar<double>;
using Vector = Workspace<Real>::Vector;

struct Target {
  [[nodiscard]] HASTINGS_FN Density<Real> compute_density(const Vector& x) const;
};

template <class Move, class Parameters>
concept MoveFor = requires(Move& move, const Parameters& parameters, Workspace<Real>& workspace,
                           const Chain<Real, Vector>& chain, const Target& target,
                           const CounterRng<Real>& counter) {
  Move{parameters, workspace};
  move.load_state(move.get_state(), chain, target);
  {
    move.propose(chain, chain.x, target, move.make_rng(counter, 1))
  } -> math::OneOf<ProposalResult<Real>>;
  move.update_state(true);
};

}  // namespace archetype

/// A proposal derives from `ProposalDefaults`, and has:
/// - `name`, which appears in the names of its GPU kernels;
/// - `Parameters<T>`, a trivially copyable struct that all chains of a population share;
/// - `Move<Real, Workspace>`, which holds the per-chain state. Its `propose` writes the candidate
///   and evaluates the target there, so the Hastings ratio may depend on that evaluation.
template <class P>
concept Proposal =
    __is_base_of(ProposalDefaults, P) && math::is_same_v<decltype(P::name), const char* const> &&
    archetype::MoveFor<typename P::template Move<archetype::Real, Workspace<archetype::Real>>,
                       typename P::template Parameters<double>>;

}  // namespace hastings::kernels
