// Instantiates a model with checked number types, for evaluation at single points.
#pragma once

#include <hastings/kernels/cpu/host_code.hpp>
#include <hastings/kernels/model/user_proposal.hpp>

namespace hastings::kernels {

/// The evaluation policy that forwards every name, index error and quantity to an `Inspector`.
template <class RealType, math::Checks enabled_checks>
struct CheckedPolicy {
  using Real = RealType;
  using Value = double;
  using Storage = StridedSpan<Real, double>;
  static constexpr math::Checks checks = enabled_checks;
  static constexpr bool can_branch = true;
  static constexpr bool has_padded_rows = false;
  static constexpr bool emits_quantities = true;
  static constexpr bool computes_density = true;

  HASTINGS_INLINE explicit CheckedPolicy(Inspector& target)
      : inspector(&target), x{target.x, 1, 0}, values{target.values, 1, 0} {
    HASTINGS_ON_HOST(math::check_state = {&target, nullptr, 0};
                     target.check_state = &math::check_state;)
  }

  // nvcc sees these called from the host and device code of Context, but only the host runs them.
#ifdef __CUDA_ARCH__
#define HASTINGS_CALL_INSPECTOR(...) \
  {                                  \
  }
#else
#define HASTINGS_CALL_INSPECTOR(...) inspector->__VA_ARGS__
#endif
  [[nodiscard]] HASTINGS_INLINE bool is_constrained_space() const {
    return inspector->is_constrained_space;
  }
  [[nodiscard]] HASTINGS_INLINE VariableBinding bind_data(const Name& name,
                                                          [[maybe_unused]] bool is_scalar) const {
    last_data_view = HASTINGS_CALL_INSPECTOR(bind_data(name.text, is_scalar));
    return {name.get_data_key()};
  }
  [[nodiscard]] HASTINGS_INLINE DataView<double> get_data_view(
      const VariableBinding& /*binding*/) const {
    return last_data_view;
  }
  template <class Domain>
  [[nodiscard]] HASTINGS_INLINE VariableBinding bind_parameter(const Name& name, int size,
                                                               bool is_vector,
                                                               const Domain& domain) const {
    return HASTINGS_CALL_INSPECTOR(
        bind_parameter(name.text, {size, is_vector, Domain::kind, get_bound_value(domain.lower),
                                   get_bound_value(domain.upper)}));
  }
  [[nodiscard]] HASTINGS_INLINE VariableBinding bind_report(const Name& name, int i,
                                                            bool is_vector) const {
    return HASTINGS_CALL_INSPECTOR(bind_report(name.text, i, is_vector));
  }
  HASTINGS_INLINE void handle_index_error(const char* name, double i, int extent) const {
    HASTINGS_CALL_INSPECTOR(handle_index_error(name, i, extent));
  }
  HASTINGS_INLINE void emit_quantity(int quantity, const Real& value) const {
    HASTINGS_CALL_INSPECTOR(emit_quantity(quantity, math::get_raw_value<double>(value)));
  }
#undef HASTINGS_CALL_INSPECTOR

  static HASTINGS_INLINE double get_bound_value(math::NoBound /*bound*/) { return 0; }
  template <math::Operand Bound>
  static HASTINGS_INLINE double get_bound_value(const Bound& value) {
    return math::get_raw_value<double>(value);
  }

  Inspector* inspector;
  Storage x;
  Storage values;
  Storage output{};  ///< Empty, because the inspector stores the quantities.
  mutable DataView<double> last_data_view;
};

template <class Model, Path path, math::Checks checks>
struct InspectionEntry {
  using Real =
      typename math::Conditional<path == Path::plain, double, math::Scalar<double, checks>>::Type;
  using Policy = CheckedPolicy<Real, checks>;

  static Density<double> inspect_density(const void* model, Inspector& inspector) {
    const auto density = evaluate_model(*static_cast<const Model*>(model), Policy(inspector));
    return {math::get_raw_value<double>(density.prior),
            math::get_raw_value<double>(density.likelihood)};
  }

  static double inspect_proposal(const void* model, Inspector& inspector, int size,
                                 u64 step_index) {
    const StridedSpan<Real, double> point{inspector.values, 1, size};
    return math::get_raw_value<double>(
        run_user_proposal(*static_cast<const Model*>(model), Policy(inspector),
                          CounterRng<math::Scalar<double>>(0, 0, 0, step_index), point, point,
                          reinterpret_cast<Real*>(inspector.values + size)));
  }

  static ProposalClaim get_proposal_claim() {
    // A ratio that the model computes itself may depend on the target.
    if (SkipsProposalVerification<Model> ||
        requires(const Model& model, const ProposalPoint<Policy>& point) {
          model.log_correction(point, point);
        }) {
      return ProposalClaim::none;
    }
    return requires(const Model& model, const ProposalPoint<Policy>& point) {
      model.proposal_lpdf(point, point);
    } ? ProposalClaim::density : ProposalClaim::symmetry;
  }
};

/// `model` must outlive the result.
template <Path path, math::Checks checks, class Model>
InspectionFunctions make_inspection_functions(const Model& model) {
  using Entry = InspectionEntry<Model, path, checks>;
  InspectionFunctions functions{&model, Entry::inspect_density};
  if constexpr (HasProposal<Model>) {
    functions.inspect_proposal = Entry::inspect_proposal;
    functions.proposal_claim = Entry::get_proposal_claim();
  }
  return functions;
}

}  // namespace hastings::kernels
