// Passes the batches of the search's coroutine to the engine.
#include "host/adaptation/modes/mode_search.hpp"

#include <algorithm>

#include "host/adaptation/chain_initializer.hpp"
#include "host/adaptation/modes/multistart.hpp"

namespace hastings {

bool searches_for_modes(const RunContext& context) {
  const Layout& layout = context.model.layout;
  const bool has_continuous_parameter = std::ranges::any_of(layout.entries, [](const auto& entry) {
    return !entry.variable.is_report && !entry.variable.is_integer;
  });
  return context.config.is_adaptive && !context.config.burns_in_directly() &&
         !layout.is_constrained_space && layout.dimension <= max_dense_dimension &&
         has_continuous_parameter;
}

struct ModeSearcher::State {
  State(const RunContext& context, const ChainStorage& initial_points)
      : evaluations(modes::find_basins(context, initial_points, result)),
        position(evaluations.begin()),
        max_task_size(16 * context.config.warmup_chain_count) {}

  /// Copies the next points of the current batch to `chains`. Returns false if the search has
  /// ended.
  bool load_points() {
    for (; position != evaluations.end() && offset == (*position).size(); ++position) offset = 0;
    if (position == evaluations.end()) return false;
    const modes::PointBatch& batch = *position;
    const auto count =
        static_cast<int>(std::min<Eigen::Index>(batch.size() - offset, max_task_size));
    prepare_evaluation(chains, count, static_cast<int>(batch.points.rows()));
    view_coordinates().topRows(count) = batch.points.middleCols(offset, count).transpose();
    return true;
  }

  void store_densities() {
    modes::PointBatch& batch = *position;
    for (Eigen::VectorXd* values :
         {&batch.log_densities, &batch.log_priors, &batch.log_likelihoods})
      values->conservativeResize(batch.size());
    for (const auto [prior, likelihood] :
         std::views::zip(chains.storage.get_row(0, kernels::prior_row),
                         chains.storage.get_row(0, kernels::likelihood_row))) {
      batch.log_priors[offset] = prior;
      batch.log_likelihoods[offset] = likelihood;
      // A fault at a point that no chain visits does not end the run.
      batch.log_densities[offset++] =
          std::isfinite(prior + likelihood) ? prior + likelihood : -infinity;
    }
  }

  Eigen::Map<Eigen::MatrixXd> view_coordinates() {
    ChainStorage& storage = chains.storage;
    return {storage.get_coordinate(0, 0).data(), storage.get_stride(), storage.dimension};
  }

  ModeSearchResult result;
  modes::Evaluations evaluations;
  std::ranges::iterator_t<modes::Evaluations> position;
  int max_task_size;
  Eigen::Index offset = 0;  ///< The number of evaluated points in the current batch.
  ChainSet chains;
};

ModeSearcher::ModeSearcher(const RunContext& context, const ChainStorage& initial_points)
    : state_(std::make_unique<State>(context, initial_points)) {
  state_->load_points();
}

ModeSearcher::~ModeSearcher() = default;

ChainSet& ModeSearcher::get_batch() const { return state_->chains; }

std::optional<ModeSearchResult> ModeSearcher::finish_batch() {
  state_->store_densities();
  if (state_->load_points()) return std::nullopt;
  return std::move(state_->result);
}

}  // namespace hastings
