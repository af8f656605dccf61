#include "host/backends/mpi/sharded_engine.hpp"

#include <algorithm>
#include <cstring>
#include <format>

#include "host/support/hash.hpp"
#include "host/support/profile_range.hpp"

namespace hastings {
namespace {

/// Calls `visit` on each contiguous span of the per-chain results of `task` that belongs to
/// `chains`.
template <class Visit>
void for_each_chain_span(Task& task, Range chains, const Visit& visit) {
  const auto visit_rows = [&](std::vector<double>& rows) {
    for (std::size_t row = 0; row < rows.size(); row += task.storage->get_stride())
      visit(std::span(rows).subspan(row + chains.first, chains.count));
  };
  if (task.needs_all_chains) visit_rows(task.storage->state);
  if (task.needs_all_chains && task.accumulators != nullptr) visit_rows(task.accumulators->moments);
  Draws& draws = task.global_draws.draws;
  const std::size_t first = std::min(chains.first, draws.chains);
  const std::size_t count = std::min(chains.count, draws.chains - first);
  for (std::size_t draw = 0; draw < draws.size(); ++draw) {
    visit(std::span(draws.values)
              .subspan((draw * draws.chains + first) * draws.columns, count * draws.columns));
  }
}

class ShardedEngine : public Engine {
 public:
  ShardedEngine(std::unique_ptr<Engine> local, const Layout& layout, Communicator& communicator)
      : local_(std::move(local)), layout_(layout), communicator_(communicator) {}

  void run_tasks(std::span<Task> tasks) override {
    for (Task& task : tasks) {
      Task local_task = task;
      const Range chains = get_chain_range(task, communicator_.rank());
      local_task.first_chain = static_cast<int>(chains.first);
      local_task.chain_count = static_cast<int>(chains.count);
      // Only rank 0 contributes the earlier histogram counts to the sum.
      if (task.accumulators != nullptr && communicator_.rank() > 0)
        std::ranges::fill(task.accumulators->histograms, 0);
      local_->run_tasks({&local_task, 1});
      all_gather_results(task, local_task, chains);
    }
  }

 private:
  [[nodiscard]] Range get_chain_range(const Task& task, int rank) const {
    return partition_range(task.storage->chain_count, max_tile_width, rank, communicator_.size());
  }

  void all_gather_results(Task& task, Task& local_task, Range chains) {
    const ProfileRange range("all-gather");
    task.allocate_results(layout_);
    task.local_draws = std::move(local_task.local_draws);
    const Draws& own = local_task.global_draws.draws;
    Draws& global = task.global_draws.draws;
    for (std::size_t draw = 0; own.chains > 0 && draw < own.size(); ++draw) {
      std::copy_n(&own.values[draw * own.chains * own.columns], own.chains * own.columns,
                  &global.values[(draw * global.chains + chains.first) * global.columns]);
    }

    std::string message(view_as_chars(std::span(local_task.counts)));
    for_each_chain_span(task, chains,
                        [&](std::span<double> values) { message += view_as_chars(values); });
    const std::vector<std::string> messages = communicator_.gather(message);
    for (int rank = 0; rank < communicator_.size(); ++rank)
      unpack_message(task, rank, messages[rank]);
    if (task.accumulators != nullptr) {
      auto& histograms = task.accumulators->histograms;
      communicator_.sum({reinterpret_cast<std::uint64_t*>(histograms.data()), histograms.size()});
    }
  }

  void unpack_message(Task& task, int rank, std::string_view message) const {
    std::size_t offset = 0;
    const auto read = [&](auto values) {
      if (values.empty()) return;
      if (message.size() < offset + values.size_bytes()) {
        throw SystemError(
            std::format("MPI all-gather: rank {} sent {} bytes, expected at least {}. All ranks "
                        "must use the same "
                        "back end and HASTINGS_SIMD value",
                        rank, message.size(), offset + values.size_bytes()));
      }
      std::memcpy(values.data(), &message[offset], values.size_bytes());
      offset += values.size_bytes();
    };
    std::vector<AcceptanceCounts> counts(task.counts.size());
    read(std::span(counts));
    std::ranges::transform(task.counts, counts, task.counts.begin(), std::plus());
    if (rank != communicator_.rank()) for_each_chain_span(task, get_chain_range(task, rank), read);
  }

  std::unique_ptr<Engine> local_;
  const Layout& layout_;
  Communicator& communicator_;
};

}  // namespace

std::unique_ptr<Engine> make_sharded_engine(std::unique_ptr<Engine> local, const Layout& layout,
                                            Communicator& communicator) {
  return std::make_unique<ShardedEngine>(std::move(local), layout, communicator);
}

}  // namespace hastings
