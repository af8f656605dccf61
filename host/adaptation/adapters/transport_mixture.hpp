// The host's parameters of the default proposal.
#pragma once

#include <hastings/kernels/proposals/transport_mixture_parameters.hpp>
#include <vector>

#include "host/state/staging_area.hpp"

namespace hastings {

namespace kernels {
struct TransportMixtureProposal;
}

using kernels::MatrixShape;

/// `kernels::TransportMixtureParameters` describes the members.
struct TransportMixture {
  using Kernel = kernels::TransportMixtureProposal;

  [[nodiscard]] int get_component_count() const {
    return static_cast<int>(terms.size()) / kernels::terms_per_component;
  }
  [[nodiscard]] bool is_nonlinear() const { return !marginals.empty(); }
  /// Returns true if this is more than one Student t under a linear map.
  [[nodiscard]] bool is_complex() const { return is_nonlinear() || get_component_count() > 1; }
  /// Returns true if the frozen cycle relies on independence moves, which means that q fits well.
  [[nodiscard]] bool uses_independence_moves() const { return cycle.pcn_count == 0; }

  template <class T>
  kernels::TransportMixtureParameters<T> stage(StagingArea& area) const {
    const int component_count = get_component_count();
    return {.centre = area.stage_input<T>(centre),
            .factor = {area.stage_input<T>(factor), shape},
            .inverse_factor = {area.stage_input<T>(inverse_factor), shape},
            .marginals = area.stage_input<kernels::Marginal>(marginals),
            .couplings = area.stage_input<kernels::Coupling>(couplings),
            .conditioner_count = conditioner_count,
            .component_count = component_count,
            .terms = area.stage_input<kernels::MixtureTerm>(terms),
            .means = area.stage_input<float>(means),
            .cholesky_factors = {area.stage_input<float>(cholesky_factors), cholesky_shape},
            .inverse_cholesky_factors = {area.stage_input<float>(inverse_cholesky_factors),
                                         cholesky_shape},
            .factor_stride = component_count > 0
                                 ? static_cast<int>(cholesky_factors.size()) / component_count
                                 : 0,
            .cycle = cycle,
            .walk_scale = static_cast<float>(walk_scale),
            .pcn_step_size = static_cast<float>(pcn_step_size),
            .periodic_centres = area.stage_input<T>(periodic_centres)};
  }

  void serialize(auto& archive) {
    archive("shape", shape);
    archive("centre", centre);
    archive("factor", factor);
    archive("inverse_factor", inverse_factor);
    archive("marginals", marginals);
    archive("couplings", couplings);
    archive("conditioner_count", conditioner_count);
    archive("terms", terms);
    archive("means", means);
    archive("cholesky_shape", cholesky_shape);
    archive("cholesky_factors", cholesky_factors);
    archive("inverse_cholesky_factors", inverse_cholesky_factors);
    archive("independence_count", cycle.independence_count);
    archive("pcn_count", cycle.pcn_count);
    archive("walk_scale", walk_scale);
    archive("pcn_step_size", pcn_step_size);
    archive("periodic_centres", periodic_centres);
  }

  MatrixShape shape = MatrixShape::diagonal;
  std::vector<double> centre;
  std::vector<double> factor;
  std::vector<double> inverse_factor;
  std::vector<kernels::Marginal> marginals;
  std::vector<kernels::Coupling> couplings;
  int conditioner_count = 0;

  std::vector<kernels::MixtureTerm> terms;
  std::vector<float> means;
  MatrixShape cholesky_shape = MatrixShape::diagonal;
  std::vector<float> cholesky_factors;
  std::vector<float> inverse_cholesky_factors;

  kernels::MoveCycle cycle;
  double walk_scale = 1;
  double pcn_step_size = 1;
  std::vector<double> periodic_centres;
};

}  // namespace hastings
