// Searches for the modes of the target before warm-up. docs/modes.md describes the method.
#pragma once

#include <memory>

#include "host/adaptation/modes/basin.hpp"
#include "host/state/chain_set.hpp"
#include "host/state/run_config.hpp"

namespace hastings {

/// Returns true if a run with this configuration and model begins with a search.
bool searches_for_modes(const RunContext& context);

/// Plans batches of evaluations, which the caller runs. It depends only on the seed and the initial
/// points, so a checkpoint stores none of its state, and a resumed run repeats it.
class ModeSearcher {
 public:
  /// `context` must outlive this object.
  ModeSearcher(const RunContext& context, const ChainStorage& initial_points);
  ModeSearcher(const ModeSearcher&) = delete;
  ModeSearcher& operator=(const ModeSearcher&) = delete;
  ~ModeSearcher();

  /// Returns chains that one step evaluates.
  [[nodiscard]] ChainSet& get_batch() const;

  /// Call this after that step. Returns the result if the search is finished.
  std::optional<ModeSearchResult> finish_batch();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hastings
