// The default proposal: moves built on q, a Student t mixture under a transport map, which warm-up
// fits to the target. See docs/method.md.
#pragma once

#include <hastings/kernels/proposals/proposal.hpp>
#include <hastings/kernels/proposals/transport_map.hpp>

namespace hastings::kernels {

/// The per-chain state is log q(x), up to a constant.
template <class Real, class Workspace>
class TransportMixtureMove : public MoveDefaults<Real> {
  using T = typename Real::Value;
  using Float = Noise<Real>;
  using Vector = typename Workspace::Vector;
  using NoiseVector = typename Workspace::NoiseVector;

 public:
  HASTINGS_INLINE TransportMixtureMove(const TransportMixtureParameters<T>& parameters,
                                       Workspace& workspace)
      : parameters_(parameters),
        map_(parameters, workspace),
        z_(workspace.allocate_noise_vector()),
        scratch_(workspace.allocate_noise_vector()) {}

  [[nodiscard]] HASTINGS_INLINE Real compute_log_q(const Vector& x) const {
    return compute_latent_log_q(map_.apply_inverse(x, z_));
  }

  /// Returns the latent coordinates of the last argument of `compute_log_q`.
  [[nodiscard]] HASTINGS_INLINE const NoiseVector& get_latent() const { return z_; }

  template <class Target>
  HASTINGS_INLINE void load_state(const Real& stored, const Chain<Real, Vector>& /*chain*/,
                                  const Target& /*target*/) {
    log_q_ = stored;
    // The first step recomputes it, so that a kernel has one inlined copy of the map's inverse.
    is_log_q_invalid_ = any(isnan(stored));
  }

  /// All three moves are z' = mean + autoregression (z - mean) + noise_scale L e, where mean and L
  /// belong to one component.
  template <class Target>
  HASTINGS_INLINE ProposalResult<Real> propose(const Chain<Real, Vector>& chain,
                                               const Vector& candidate, const Target& target,
                                               const StepRng<Real>& rng) {
    const MoveCycle cycle = parameters_.cycle;
    const int position = static_cast<int>(rng.get_counter().step_index % MoveCycle::length);
    const bool is_independent = position < cycle.independence_count;
    const int global_move_count = cycle.independence_count + cycle.pcn_count;
    const bool is_walk = position >= global_move_count;

    Float old_log_determinant = 0;
    if (!is_independent || is_log_q_invalid_) {
      old_log_determinant = map_.apply_inverse(chain.x, z_);
      if (is_log_q_invalid_)
        log_q_ = select(isnan(log_q_), compute_latent_log_q(old_log_determinant), log_q_);
      is_log_q_invalid_ = false;
    } else if constexpr (math::NonSimd<Real>) {
      // The move ignores z. Overwriting it frees its registers during the previous step's model.
      HASTINGS_UNROLL
      for (int i = 0; i < z_.size(); ++i) z_.set(i, 0);
    }

    // The walk's scale is random, so that it can also leave a region much narrower than the rest.
    const Float u = rng.get_uniform();
    Coefficients coefficients{0, 1, parameters_.walk_scale * u * (1 + u), 0};
    if (!is_walk) {
      const ComponentChoice choice =
          is_independent
              ? choose_by_weight(u)
              : choose_by_responsibility(u, math::convert<Float>(log_q_) + old_log_determinant);
      coefficients = draw_coefficients(choice, is_independent ? 1 : parameters_.pcn_step_size,
                                       rng.get_counter());
    }
    rng.for_each_normal(candidate.size(), [&](int i, const Float& normal) {
      scratch_.set(i, normal * coefficients.noise_scale);
    });
    move_latent(coefficients, is_independent);

    const Float log_mixture = compute_log_mixture();
    const Float log_determinant = map_.apply_forward(z_, candidate);
    candidate_log_q_ = math::convert<Real>(log_mixture - log_determinant);
    const Real log_hastings_ratio = reject_outside_period(
        candidate,
        is_walk ? math::convert<Real>(log_determinant - old_log_determinant)
                : log_q_ - candidate_log_q_ + math::convert<Real>(coefficients.log_validity));
    return {target.compute_density(candidate), log_hastings_ratio,
            !is_walk || global_move_count == 0};
  }

  template <class Mask>
  HASTINGS_INLINE void update_state(const Mask& accepted) {
    log_q_ = select(accepted, candidate_log_q_, log_q_);
  }

  [[nodiscard]] HASTINGS_INLINE Real get_state() const { return log_q_; }

 private:
  /// A component, and the scaled inverse chi-squared distribution of the move's variance.
  struct ComponentChoice {
    Float component = 0;
    Float degrees_of_freedom = 3;
    Float sum_of_squares = 0;
  };
  struct Coefficients {
    Float component;
    float autoregression;
    Float noise_scale;
    Float log_validity;  ///< -infinity if the move must be rejected, and otherwise 0.
  };

  [[nodiscard]] HASTINGS_INLINE MatrixView<float> get_component_matrix(
      const MatrixView<float>& first, int component) const {
    return {first.data + component * parameters_.factor_stride, first.shape};
  }

  /// Calls `visit(component, term, log density, squared Mahalanobis distance)` for each term at z.
  template <class Visit>
  HASTINGS_INLINE void for_each_term(const Visit& visit) const {
    const int d = z_.size();
    HASTINGS_NO_UNROLL
    for (int k = 0; k < parameters_.component_count; ++k) {
      const float* mean = parameters_.means + k * d;
      const MatrixView<float> inverse =
          get_component_matrix(parameters_.inverse_cholesky_factors, k);
      Float distance = 0;
      HASTINGS_UNROLL
      for (int i = 0; i < d; ++i) scratch_.set(i, z_[i] - mean[i]);
      inverse.for_each_product<false>(
          scratch_, [&](int, const Float& product) { distance += square(product); });
      HASTINGS_NO_UNROLL
      for (int t = 0; t < terms_per_component; ++t) {
        const MixtureTerm term = parameters_.terms[k * terms_per_component + t];
        const Float log_base =
            log(1 + distance * (1 / (term.degrees_of_freedom * term.covariance_scale)));
        visit(k, term, term.log_constant - 0.5F * (term.degrees_of_freedom + d) * log_base,
              distance);
      }
    }
  }

  [[nodiscard]] HASTINGS_INLINE Float compute_log_mixture() const {
    Float total = 0;
    bool is_first = true;
    for_each_term([&](int /*component*/, const MixtureTerm& /*term*/, const Float& log_term,
                      const Float& /*distance*/) {
      total = is_first ? log_term : log_sum_exp(total, log_term);
      is_first = false;
    });
    return total;
  }

  /// Returns log q at the image of z, where the map has `log_determinant`.
  [[nodiscard]] HASTINGS_INLINE Real compute_latent_log_q(const Float& log_determinant) const {
    return math::convert<Real>(compute_log_mixture() - log_determinant);
  }

  [[nodiscard]] HASTINGS_INLINE ComponentChoice choose_by_weight(const Float& u) const {
    ComponentChoice choice;
    HASTINGS_NO_UNROLL
    for (int t = 0; t < parameters_.component_count * terms_per_component; ++t) {
      const MixtureTerm term = parameters_.terms[t];
      const int component = t / terms_per_component;
      replace_where(
          choice, u > term.threshold,
          {component, term.degrees_of_freedom, term.degrees_of_freedom * term.covariance_scale});
    }
    return choice;
  }

  /// Conditions on z: the term has its posterior probability, and the variance depends on the
  /// distance of z from the term's mean.
  [[nodiscard]] HASTINGS_INLINE ComponentChoice
  choose_by_responsibility(const Float& u, const Float& log_mixture) const {
    ComponentChoice choice;
    Float threshold = 0;
    for_each_term(
        [&](int component, const MixtureTerm& term, const Float& log_term, const Float& distance) {
          replace_where(choice, u > threshold,
                        {component, term.degrees_of_freedom + z_.size(),
                         term.degrees_of_freedom * term.covariance_scale + distance});
          threshold += exp(log_term - log_mixture);
        });
    return choice;
  }

  template <class Mask>
  static HASTINGS_INLINE void replace_where(ComponentChoice& choice, const Mask& condition,
                                            const ComponentChoice& other) {
    choice = {select(condition, other.component, choice.component),
              select(condition, other.degrees_of_freedom, choice.degrees_of_freedom),
              select(condition, other.sum_of_squares, choice.sum_of_squares)};
  }

  /// The chi-squared variate is one attempt of Marsaglia and Tsang's exact method. A failed attempt
  /// rejects the move, so lanes do not diverge; `MixtureTerm::threshold` corrects for the failure
  /// rate.
  static HASTINGS_INLINE Coefficients draw_coefficients(const ComponentChoice& choice,
                                                        float step_size,
                                                        const CounterRng<Real>& counter) {
    const auto words = counter.generate_block(RandomStream::mixture, 0);
    const Float normal = counter.to_normals(words.x, words.y).first;
    const Float shape = 0.5 * choice.degrees_of_freedom - 1.0 / 3;
    const Float root = 1 + normal / sqrt(9 * shape);
    const Float cube = root * root * root;
    const auto is_valid =
        counter.to_log_uniform(words.z) < 0.5 * square(normal) + shape * (1 - cube + log(cube));
    const Float chi_squared = 2 * shape * select(is_valid, cube, 1);
    return {choice.component, sqrt(1 - step_size * step_size),
            step_size * sqrt(choice.sum_of_squares / chi_squared), select(is_valid, 0, -infinity)};
  }

  /// Replaces z by z', given the scaled noise in `scratch_`.
  HASTINGS_INLINE void move_latent(const Coefficients& coefficients, bool is_independent) const {
    if constexpr (math::NonSimd<Real>) {
      // Each thread reads its own component, so a warp does not diverge.
      move_in_component(static_cast<int>(coefficients.component), true, coefficients,
                        is_independent);
    } else {
      for (int k = 0; k < parameters_.component_count; ++k) {
        const auto is_chosen = coefficients.component == k;
        if (any(is_chosen)) move_in_component(k, is_chosen, coefficients, is_independent);
      }
    }
  }

  template <class Mask>
  HASTINGS_INLINE void move_in_component(int component, const Mask& is_chosen,
                                         const Coefficients& coefficients,
                                         bool is_independent) const {
    const float* mean = parameters_.means + component * z_.size();
    const MatrixView<float> factor = get_component_matrix(parameters_.cholesky_factors, component);
    factor.for_each_product<false>(scratch_, [&](int i, const Float& product) {
      Float moved = mean[i] + product;
      if (!is_independent) moved += coefficients.autoregression * (z_[i] - mean[i]);
      z_.set(i, select(is_chosen, moved, z_[i]));
    });
  }

  /// q is a density on the real line, so each periodic coordinate is confined to one period.
  [[nodiscard]] HASTINGS_INLINE Real reject_outside_period(const Vector& x,
                                                           Real log_hastings_ratio) const {
    if (parameters_.periodic_centres == nullptr) return log_hastings_ratio;
    HASTINGS_UNROLL
    for (int i = 0; i < x.size(); ++i) {
      log_hastings_ratio =
          select(abs(x[i] - parameters_.periodic_centres[i]) > pi, -infinity, log_hastings_ratio);
    }
    return log_hastings_ratio;
  }

  const TransportMixtureParameters<T>& parameters_;
  TransportMap<Real, Workspace> map_;
  NoiseVector z_;
  NoiseVector scratch_;
  Real log_q_;
  Real candidate_log_q_;
  bool is_log_q_invalid_ = false;
};

struct TransportMixtureProposal : ProposalDefaults {
  static constexpr const char* name = "transport_mixture";
  static constexpr int vector_count = 1;
  static constexpr int noise_vector_count = 3;
  static constexpr int max_register_dimension = 26;
  static constexpr int max_register_limited_dimension = 10;
  static constexpr bool reloads_inputs = true;

  template <class T>
  using Parameters = TransportMixtureParameters<T>;
  template <class Real, class Workspace>
  using Move = TransportMixtureMove<Real, Workspace>;
};

}  // namespace hastings::kernels
