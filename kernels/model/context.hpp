// The `m` that a model receives. Its evaluation policy resolves names and stores values, so the
// same model code discovers the layout, computes the density and writes the reported values.
#pragma once

#include <hastings/kernels/model/arrays.hpp>

namespace hastings::kernels {

using math::DomainKind;
using Unbounded = math::Domain<DomainKind::unbounded>;

template <class Policy>
class Context {
 public:
  using Real = typename Policy::Real;
  /// A checked term is copied, because -fsanitize=bounds does not fully check a reference.
  using Term = typename math::Conditional<math::Checked<Real>, Real, const Real&>::Type;
  static constexpr bool computes_density = Policy::computes_density;

  HASTINGS_INLINE explicit Context(const Policy& policy) : policy_(policy) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  HASTINGS_INLINE DataArray<Policy> data(const Name& name) { return get_data_array(name, false); }
  HASTINGS_INLINE auto scalar(const Name& name) { return get_data_array(name, true)[0]; }

  template <class Domain = Unbounded>
  HASTINGS_INLINE Real parameter(const Name& name, Domain domain = {}) {
    const VariableBinding binding =
        check_binding(policy_.bind_parameter(name, 1, false, domain), name.hash, 1);
    return constrain_element(binding, 0, domain);
  }

  template <class Domain = Unbounded>
  HASTINGS_INLINE ParameterArray<Policy> parameters(const Name& name, int size,
                                                    Domain domain = {}) {
    const VariableBinding binding =
        check_binding(policy_.bind_parameter(name, size, true, domain), name.hash, size);
    if constexpr (Domain::kind == DomainKind::simplex) {
      constrain_simplex(binding);
    } else if constexpr (Domain::kind == DomainKind::ordered ||
                         Domain::kind == DomainKind::positive_ordered) {
      constrain_ordered(binding, Domain::kind == DomainKind::ordered);
    } else {
      HASTINGS_UNROLL
      for (int i = 0; i < binding.size; ++i) {
        const Real value = constrain_element(binding, i, domain);
        if constexpr (Domain::kind != DomainKind::unbounded)
          policy_.values.set(binding.first_quantity + i, value);
      }
    }
    if constexpr (Domain::kind == DomainKind::unbounded) {
      return {policy_.x, binding.first_index, binding.size, make_index_guard(name)};
    } else {
      return {policy_.values, binding.first_quantity, binding.size, make_index_guard(name)};
    }
  }

  HASTINGS_INLINE void operator+=(Term term) { likelihood_ += term; }
  HASTINGS_INLINE void operator-=(Term term) { likelihood_ -= term; }
  HASTINGS_INLINE void prior(Term term) { prior_ += term; }

  template <class Value>
  HASTINGS_INLINE void report(const Name& name, Value value) {
    write_report(policy_.bind_report(name, 0, false), name, 0, value);
  }

  template <class Value>
  HASTINGS_INLINE void report(const Name& name, int i, Value value) {
    write_report(policy_.bind_report(name, i, true), name, i, value);
  }

  [[nodiscard]] HASTINGS_INLINE Density<Real> get_density() const {
    const Real prior = reject_overflow(prior_);
    const Real likelihood = reject_overflow(likelihood_);
    if (!has_constraint_) return {prior + log_jacobian_, likelihood};
    // Outside a domain the model's terms are undefined and may be NaN, so they are discarded.
    const auto is_in_domain = log_jacobian_ > -infinity;
    return {select(is_in_domain, prior + log_jacobian_, -infinity),
            select(is_in_domain, likelihood, 0)};
  }

  HASTINGS_INLINE IndexGuard<Policy> make_index_guard(const Name& name) {
    return {&policy_, &log_jacobian_, name.text};
  }

 private:
  /// A valid model's terms can overflow far from its mass, so kernels reject +infinity as they do
  /// NaN. The host's inspection keeps the value, to report an overflow next to real mass.
  static HASTINGS_INLINE Real reject_overflow(const Real& sum) {
    if constexpr (Policy::emits_quantities) return sum;
    return select(sum == infinity, not_a_number, sum);
  }

  HASTINGS_INLINE DataArray<Policy> get_data_array(const Name& name, bool is_scalar) {
    const VariableBinding unchecked = policy_.bind_data(name, is_scalar);
    return {policy_.get_data_view(check_binding(unchecked, name.get_data_key(), unchecked.size)),
            make_index_guard(name)};
  }

  /// A model that branches may use a name or a `size` that layout discovery did not see. That sets
  /// the log density to +infinity, as an index error does in `IndexGuard`.
  HASTINGS_INLINE VariableBinding check_binding(const VariableBinding& binding, u64 key, int size) {
    if (Policy::can_branch && (binding.key != key || binding.size != size)) {
      log_jacobian_ += infinity;
      return {};
    }
    return binding;
  }

  template <class Domain>
  HASTINGS_INLINE Real constrain_element(const VariableBinding& binding, int i,
                                         const Domain& domain) {
    Real value = policy_.x[binding.first_index + i];
    if (!policy_.is_constrained_space()) value = math::constrain(domain, value, log_jacobian_);
    if (policy_.is_constrained_space() || Domain::kind != DomainKind::unbounded) {
      require_in_domain(math::is_in_domain(domain, value));
    }
    policy_.emit_quantity(binding.first_quantity + i, value);
    if constexpr (Policy::emits_quantities && Domain::kind == DomainKind::periodic) {
      const Real angle = (value - domain.lower) * (2 * pi / (domain.upper - domain.lower));
      policy_.emit_quantity(binding.first_circular_quantity + 2 * i, cos(angle));
      policy_.emit_quantity(binding.first_circular_quantity + 2 * i + 1, sin(angle));
    }
    return value;
  }

  HASTINGS_INLINE void constrain_ordered(const VariableBinding& binding, bool is_first_unbounded) {
    Real previous = 0;
    HASTINGS_UNROLL
    for (int i = 0; i < binding.size; ++i) {
      previous = i == 0 && is_first_unbounded ? constrain_element(binding, i, Unbounded{})
                                              : constrain_element(binding, i, above(previous));
      policy_.values.set(binding.first_quantity + i, previous);
    }
  }

  /// The stick-breaking transform: each element is a fraction of the remainder. The offset
  /// log(`remaining_count`) maps the origin to equal elements.
  HASTINGS_INLINE void constrain_simplex(const VariableBinding& binding) {
    Real remainder = 1;
    HASTINGS_UNROLL
    for (int i = 0; i < binding.size; ++i) {
      const int remaining_count = binding.size - 1 - i;
      Real value = remainder;
      if (policy_.is_constrained_space()) {
        value = policy_.x[binding.first_index + i];
        remainder -= value;
      } else if (remaining_count > 0) {
        const Real y = policy_.x[binding.first_index + i] -
                       log(math::DataScalar<typename Policy::Value>(remaining_count));
        const Real smaller_part = math::compute_distance_to_bound(y, remainder, log_jacobian_);
        value = select(y < 0, smaller_part, remainder - smaller_part);
        remainder = select(y < 0, remainder - smaller_part, smaller_part);
      }
      require_in_domain(value > 0);
      policy_.values.set(binding.first_quantity + i, value);
      policy_.emit_quantity(binding.first_quantity + i, value);
    }
    constexpr double sum_tolerance = 1e-5;
    if (policy_.is_constrained_space()) require_in_domain(abs(remainder) < sum_tolerance);
  }

  template <class Condition>
  HASTINGS_INLINE void require_in_domain(const Condition& is_in_domain) {
    log_jacobian_ = select(is_in_domain, log_jacobian_, -infinity);
    has_constraint_ = true;
  }

  template <class Value>
  HASTINGS_INLINE void write_report(const VariableBinding& unchecked, const Name& name, int i,
                                    const Value& value) {
    const VariableBinding binding = check_binding(unchecked, name.hash, unchecked.size);
    const int quantity =
        binding.first_quantity + make_index_guard(name).check_uniform_index(i, binding.size);
    if constexpr (math::Operand<Value>) {
      policy_.emit_quantity(quantity, Real(value));
    } else {
      policy_.emit_quantity(quantity, select(value, 1, 0));
    }
  }

  Policy policy_;
  // Negative zero is the one value whose addition a compiler may drop.
  Real log_jacobian_ = -0.0;
  Real prior_ = -0.0;
  Real likelihood_ = -0.0;
  bool has_constraint_ = false;
};

/// The evaluation policy of a model whose layout is known. With `emits`, it writes every quantity
/// to `output`.
template <class RealType, class T, class Layout, class StorageType, Path path,
          bool allows_constrained_space, bool emits>
struct BoundPolicy {
  using Real = RealType;
  using Value = T;
  using Storage = StorageType;
  static constexpr math::Checks checks = math::Checks::none;
  static constexpr bool can_branch = path != Path::lanes;
  static constexpr bool has_padded_rows = Layout::is_static;
  static constexpr bool emits_quantities = emits;
  static constexpr bool computes_density = !emits;

  [[nodiscard]] HASTINGS_INLINE bool is_constrained_space() const {
    return allows_constrained_space && layout.is_constrained_space;
  }
  [[nodiscard]] HASTINGS_INLINE VariableBinding bind_data(const Name& name,
                                                          bool /*is_scalar*/) const {
    return layout.find(name.get_data_key());
  }
  [[nodiscard]] HASTINGS_INLINE DataView<T> get_data_view(const VariableBinding& binding) const {
    return layout.get_data_view(data_views, binding.first_index);
  }
  template <class Domain>
  [[nodiscard]] HASTINGS_INLINE VariableBinding bind_parameter(const Name& name, int /*size*/,
                                                               bool /*is_vector*/,
                                                               const Domain& /*domain*/) const {
    return layout.find(name.hash);
  }
  [[nodiscard]] HASTINGS_INLINE VariableBinding bind_report(const Name& name, int /*i*/,
                                                            bool /*is_vector*/) const {
    return layout.find(name.hash);
  }
  HASTINGS_INLINE void handle_index_error(const char* /*name*/, double /*i*/,
                                          int /*extent*/) const {}
  HASTINGS_INLINE void emit_quantity(int quantity, const Real& value) const {
    if constexpr (emits_quantities) output.set(quantity, value);
  }

  const Layout& layout;  ///< A copy would pass through the stack, which slows cheap models.
  const DataView<T>* data_views;
  Storage x;
  Storage values;  ///< Scratch for the constrained elements of parameter vectors.
  StridedSpan<Real, T> output;
};

/// Evaluates `model` at the point `policy.x`. A report that a branch skips is NaN.
template <class Model, class Policy>
HASTINGS_INLINE Density<typename Policy::Real> evaluate_model(const Model& model,
                                                              const Policy& policy) {
  if constexpr (Policy::emits_quantities && Policy::can_branch) {
    for (int quantity = 0; quantity < policy.output.size(); ++quantity) {
      policy.emit_quantity(quantity, not_a_number);
    }
  }
  Context<Policy> context(policy);
  model(context);
  return context.get_density();
}

}  // namespace hastings::kernels
