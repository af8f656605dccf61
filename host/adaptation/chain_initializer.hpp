// Finds initial points at which the log density is finite.
#pragma once

#include <hastings/error.hpp>

#include "host/state/chain_set.hpp"
#include "host/state/run_config.hpp"

namespace hastings {

/// `location` is the point, as `BoundModel::format_point` gives it.
ModelError make_infinite_density_error(std::string_view location);

/// Sets `chains` up so that one step evaluates the points that the caller writes to them.
void prepare_evaluation(ChainSet& chains, int point_count, int dimension);

class ChainInitializer {
 public:
  /// `unconstrained` is the model in transformed coordinates, in which random points are drawn.
  /// All arguments must outlive this object.
  ChainInitializer(const RunContext& context, const BoundModel& unconstrained, ChainSet& chains)
      : context_(context), unconstrained_(unconstrained), chains_(chains) {}

  /// Draws points, and sets the chains up so that one step evaluates them.
  void begin();

  /// Call this after that step. Returns true if every point is valid; otherwise it has drawn new
  /// points for another step. Throws ModelError if it finds no valid point.
  bool validate_points();

  void serialize(auto& archive) { archive("attempt_count", attempt_count_); }

 private:
  void draw_point(int chain);

  const RunContext& context_;
  const BoundModel& unconstrained_;
  ChainSet& chains_;
  int attempt_count_ = 0;
};

}  // namespace hastings
