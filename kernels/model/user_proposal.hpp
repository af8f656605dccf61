// Runs a model's user-defined proposal, which operates in constrained space. The library computes
// the Hastings ratio from `proposal_lpdf`, so that a user cannot invert it by mistake.
#pragma once

#include <hastings/kernels/model/context.hpp>
#include <hastings/kernels/random/sequential_rng.hpp>

namespace hastings::kernels {

/// The `to` and `from` of a model's proposal: every parameter's elements, in the order declared.
template <class Policy>
class ProposalPoint {
 public:
  using Real = typename Policy::Real;

  HASTINGS_INLINE ProposalPoint(Real* values, int size, Context<Policy>& context)
      : values_(values), size_(size), context_(&context) {}

  [[nodiscard]] HASTINGS_INLINE int size() const { return size_; }
  HASTINGS_INLINE Real& operator[](int i) { return values_[check_index(i)]; }
  HASTINGS_INLINE const Real& operator[](int i) const { return values_[check_index(i)]; }
  [[nodiscard]] HASTINGS_INLINE auto data(const Name& name) const { return context_->data(name); }
  [[nodiscard]] HASTINGS_INLINE auto scalar(const Name& name) const {
    return context_->scalar(name);
  }

 private:
  [[nodiscard]] HASTINGS_INLINE int check_index(int i) const {
    return context_->make_index_guard("the proposal's point").check_uniform_index(i, size_);
  }

  Real* values_;
  int size_;
  Context<Policy>* context_;
};

/// `HasProposal` detects a member named `propose` with any signature, because the name is then
/// ambiguous in `ProposeProbe`. A wrong signature must be a compile error, not be ignored.
struct ProposeMember {
  int propose;
};
template <class Model>
struct ProposeProbe : Model, ProposeMember {};
template <class Model>
concept HasProposal = !requires { &ProposeProbe<Model>::propose; };

template <class Model>
concept HasSymmetricProposal = Model::symmetric_proposal;

template <class Model>
concept SkipsProposalVerification = !Model::verify_proposal;

/// Writes the candidate to `to` and returns the log Hastings ratio. `scratch` has 2 * `from.size()`
/// elements.
template <class Model, class Policy, class Lanes, class Vector>
HASTINGS_INLINE typename Policy::Real run_user_proposal(const Model& model, const Policy& policy,
                                                        const CounterRng<Lanes>& counter,
                                                        const Vector& from, const Vector& to,
                                                        typename Policy::Real* scratch) {
  using Real = typename Policy::Real;
  const int dimension = from.size();
  HASTINGS_UNROLL
  for (int i = 0; i < dimension; ++i) scratch[i] = scratch[dimension + i] = from[i];
  Context<Policy> context(policy);
  const ProposalPoint<Policy> old_point(scratch, dimension, context);
  ProposalPoint<Policy> new_point(scratch + dimension, dimension, context);
  SequentialRng<Lanes, Real> generator(counter);
  model.propose(new_point, old_point, generator);
  HASTINGS_UNROLL
  for (int i = 0; i < dimension; ++i) to.set(i, scratch[dimension + i]);

  const ProposalPoint<Policy>& proposed = new_point;
  if constexpr (requires { model.log_correction(proposed, old_point); }) {
    return model.log_correction(proposed, old_point);
  } else if constexpr (requires { model.proposal_lpdf(proposed, old_point); }) {
    return model.proposal_lpdf(old_point, proposed) - model.proposal_lpdf(proposed, old_point);
  } else {
    static_assert(HasSymmetricProposal<Model>,
                  "a model with propose() also needs proposal_lpdf(to, from), or "
                  "constexpr bool symmetric_proposal = true");
    return 0;
  }
}

}  // namespace hastings::kernels
