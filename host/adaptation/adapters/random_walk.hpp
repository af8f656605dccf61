// The host's parameters of the Gaussian random walk.
#pragma once

#include <hastings/kernels/proposals/registry.hpp>
#include <optional>
#include <vector>

#include "host/state/proposal.hpp"

namespace hastings {

/// `kernels::RandomWalkProposal::Parameters` describes the members of these two structs.
struct ScaleSearch {
  void serialize(auto& archive) {
    archive("accept_scale_factor", accept_scale_factor);
    archive("reject_scale_factor", reject_scale_factor);
    archive("max_scale", max_scale);
  }

  double accept_scale_factor = 1;
  double reject_scale_factor = 1;
  double max_scale = 1;
};

struct RandomWalk {
  using Kernel = kernels::RandomWalkProposal;

  void multiply_factor(double multiplier) {
    for (double& element : factor) element *= multiplier;
  }

  [[nodiscard]] ProposalKind get_specialized_kind() const {
    const bool is_diagonal =
        shape == kernels::MatrixShape::diagonal && periodic_centres.empty() && !scale_search;
    return is_diagonal ? kernels::proposal_kind<kernels::DiagonalRandomWalkProposal>
                       : kernels::proposal_kind<Kernel>;
  }

  template <class T>
  Kernel::Parameters<T> stage(StagingArea& area) const {
    const ScaleSearch search = scale_search.value_or(ScaleSearch{});
    return {.factor = {area.stage_input<T>(factor), shape},
            .periodic_centres = area.stage_input<T>(periodic_centres),
            .accept_scale_factor = static_cast<T>(search.accept_scale_factor),
            .reject_scale_factor = static_cast<T>(search.reject_scale_factor),
            .max_scale = static_cast<T>(search.max_scale)};
  }

  void serialize(auto& archive) {
    archive("shape", shape);
    archive("factor", factor);
    archive("periodic_centres", periodic_centres);
    archive("walk_scale", walk_scale);
    archive("scale_search", scale_search);
  }

  kernels::MatrixShape shape = kernels::MatrixShape::diagonal;
  std::vector<double> factor;
  std::vector<double> periodic_centres{};
  double walk_scale = 1;  ///< The ratio of `factor` to the factor of the fitted covariance.
  std::optional<ScaleSearch> scale_search{};  ///< Set while each chain adapts its own scale.
};

/// Returns a walk with the standard deviation `scale` in every coordinate.
Proposal make_isotropic_walk(int dimension, double scale,
                             const std::vector<double>& periodic_centres = {});

}  // namespace hastings
