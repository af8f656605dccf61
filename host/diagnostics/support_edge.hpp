// Locates the edge of the region in which a model's log density is finite, and finds its cause.
#pragma once

#include <vector>

#include "host/model/inspection.hpp"

namespace hastings {

/// A fault such as an index error counts as inside: it ends the run if a chain reaches it.
bool is_inside_support(const InspectedPoint& point);

struct SupportEdge {
  InspectedPoint outer_point;
  /// The lowest log density near the edge, since it may rise again as a term starts to overflow.
  double inner_log_density;
  /// Whether a term overflows, underflows or cancels at the edge, so the model did not intend it.
  bool is_rounding_artefact;
};

/// Bisects the line from `inside` to `outside`.
SupportEdge find_support_edge(const BoundModel& model, const std::vector<double>& inside,
                              std::vector<double> outside);

}  // namespace hastings
