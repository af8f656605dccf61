// The options of a run, validated and with every default resolved.
#pragma once

#include <algorithm>
#include <cmath>
#include <hastings/options.hpp>
#include <optional>

#include "host/model/inspection.hpp"
#include "host/support/types.hpp"

namespace hastings {

inline constexpr u64 max_chain_count = u64{1} << 26;
inline constexpr int max_level_count = 64;

/// From this many chains, chain means give the Monte Carlo error. Fewer chains use batch means.
inline constexpr int min_chains_for_nested_rhat = 32;

/// Under `--by`, each chain retains at least this many draws before the first convergence check.
inline constexpr u64 min_group_draws = 32;
inline constexpr double default_group_ess = 400;

/// The chain counts of a stored run, which a resumed run keeps. Both are 0 for format 1.
struct StoredChainCounts {
  void serialize(auto& archive) {
    archive("chain_count", chain_count);
    archive("warmup_chain_count", warmup_chain_count);
  }

  int chain_count = 0;
  int warmup_chain_count = 0;
};

/// No member depends on the number of threads or processes.
struct RunConfig {
  /// Returns true if all chains run the burn-in. Otherwise `warmup_chain_count` chains warm up and
  /// are then cloned.
  [[nodiscard]] bool burns_in_directly() const { return warmup && (!is_adaptive || *warmup == 0); }

  /// Returns true if the user has fixed the initial value of every parameter.
  [[nodiscard]] bool starts_at_one_point() const {
    return !init.empty() &&
           std::ranges::none_of(init, [](double value) { return std::isnan(value); });
  }

  Method method = Method::automatic;
  std::optional<double> scale;
  bool is_adaptive = false;  ///< Whether warm-up changes the proposal.
  bool is_tempered = false;
  bool is_single_precision = false;
  bool is_on_gpu = false;
  bool is_grouped = false;
  u64 seed = 0;

  /// The arithmetic operations in one evaluation of the model, or of its first valid group; 0 if
  /// unknown. An elementary function counts as 20.
  double evaluation_cost = 0;

  int chain_count = 0;
  int warmup_chain_count = 0;
  std::optional<u64> warmup;  ///< Warm-up steps per chain; unset if warm-up decides its own length.
  std::optional<u64> steps;   ///< Sampling steps per chain; unset if the run stops at `target_ess`.
  double target_ess = 0;
  u64 step_budget = 0;  ///< The most steps per chain in which to reach `target_ess`.
  u64 thin = 1;
  u64 max_stored_draws = 0;
  /// Without `--keep`, draws are stored from as many chains as possible, and files concatenate
  /// them.
  bool has_default_draw_limit = false;
  /// The minimum number of draws that each chain of a group retains, to fill its block of stored
  /// draws.
  u64 group_draw_count = 0;

  /// The initial value, or NaN, of each element of each parameter. Empty if the user gave none.
  std::vector<double> init;
};

/// The immutable inputs of sampling one posterior.
struct RunContext {
  const RunConfig& config;
  BoundModel model;
  u32 first_population;  ///< The population index of level 0.
  int thread_count;
};

}  // namespace hastings
