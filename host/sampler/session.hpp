// A model that is ready to run: compiled, laid out, configured and given an engine.
#pragma once

#include <optional>

#include "host/backends/engine.hpp"
#include "host/model/group_layout.hpp"
#include "host/state/run_config.hpp"
#include "host/support/process_group.hpp"

namespace hastings {

struct Session {
  /// Prepares to sample one data set.
  Session(const Model& requested_model, const Data& data_set, const Options& requested_options);
  /// Prepares to sample each group of `data_set` by `column`.
  Session(const Model& requested_model, const Data& data_set, std::string_view column,
          const Options& requested_options);

  /// `group` selects the random streams, and is 0 for one data set.
  [[nodiscard]] RunContext make_context(const BoundData& bound_data, std::size_t group,
                                        int inner_thread_count) const {
    return {config,
            {*code, layout, bound_data},
            static_cast<u32>(group * max_level_count),
            inner_thread_count};
  }
  [[nodiscard]] BoundModel bind_unconstrained(const BoundData& bound_data) const {
    return {*code, unconstrained_layout, bound_data};
  }
  [[nodiscard]] std::size_t find_first_valid_group() const;

  Model model;
  Options options;  ///< With the seed, the back end and the split resolved.
  ProcessGroup processes;
  int thread_count = 1;
  double memory_bytes = 0;  ///< This process's part of the machine's or the cgroup's memory.
  double compile_seconds = 0;
  const kernels::HostCode* code = nullptr;
  Layout unconstrained_layout;
  Layout layout;                    ///< The layout of the chains' state.
  std::unique_ptr<BoundData> data;  ///< Null for groups.
  std::optional<Groups> groups;     ///< Unset for one data set.
  GroupErrors group_errors;
  std::string data_fingerprint;  ///< Empty for one process with no output directory.
  RunConfig config;
  std::unique_ptr<Engine> engine;

 private:
  Session(Model requested_model, const Options& requested_options, std::string_view column);
  void compile_model();
  void set_layout(Layout discovered);
  void fingerprint_inputs(const Data& data_set);
  void inspect_model(const BoundData& bound_data);
  [[nodiscard]] std::optional<StoredChainCounts> read_stored_chain_counts() const;
  void create_engine();

  double evaluation_cost_ = 0;
};

}  // namespace hastings
