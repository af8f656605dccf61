#include "host/sampler/configuration.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <hastings/error.hpp>
#include <hastings/kernels/random/counter_rng.hpp>

#include "host/adaptation/methods.hpp"
#include "host/support/format.hpp"
#include "host/support/names.hpp"

namespace hastings {
namespace {

constexpr double default_ess = 10'000;
constexpr u64 default_stored_draws_per_group = 128;

void require(bool condition, std::string_view message) {
  if (!condition) throw InputError(std::string(message));
}

bool is_unset_or_positive(const std::optional<double>& value) {
  return !value || (*value > 0 && std::isfinite(*value));
}

std::vector<double> resolve_initial_values(const std::map<std::string, double>& init,
                                           const Layout& layout) {
  if (init.empty()) return {};
  std::vector<double> values(layout.parameter_count, undefined);
  // The map's order puts `z` before `z[2]`, so an element overrides its vector.
  for (const auto& [name, value] : init) {
    require(std::isfinite(value),
            std::format("the start of {} is {}; give a finite number", name, value));
    bool is_found = false;
    for (int q = 0; q < layout.parameter_count; ++q) {
      if (layout.get_quantity_entry(q).variable.name != name && layout.get_quantity_name(q) != name)
        continue;
      values[q] = value;
      is_found = true;
    }
    if (is_found) continue;
    std::vector<std::string> names;
    for (const LayoutEntry& entry : layout.entries) {
      if (entry.variable.is_report) continue;
      names.push_back(entry.variable.is_vector
                          ? std::format("{}[0..{}]", entry.variable.name, entry.binding.size - 1)
                          : entry.variable.name);
    }
    throw InputError(
        std::format("--init names {}, but the parameters are {}", name, join(names, ", ")));
  }
  return values;
}

/// From this many operations, the density dominates the cost of a step.
constexpr double min_dominant_cost = 16'000;

/// Returns the cost that reproduces the chain counts of checkpoint format 1, which depended only on
/// the number of data values.
double get_format_1_cost(const BoundData& data) {
  constexpr double min_value_count = 1000;
  double value_count = 0;
  for (const auto& view : data.get_views<double>()) value_count += view.size;
  return value_count >= min_value_count ? min_dominant_cost : 0;
}

/// Returns the most chains for which one step of all of them has a tolerable cost, but never fewer
/// than fitting and the diagnostics need.
int limit_chain_count(double evaluation_cost, int dimension) {
  constexpr double max_step_cost = 0x1p27;
  const auto affordable_count =
      static_cast<unsigned>(max_step_cost / std::max(evaluation_cost, 1.0));
  const int min_count = dimension <= 8 ? round_up(8 * dimension, min_chains_for_nested_rhat)
                                       : round_up(16 * dimension, 128);
  return std::max(static_cast<int>(std::bit_floor(affordable_count)), min_count);
}

/// Fitting needs chains in proportion to the dimension. More only make warm-up slower, except on a
/// GPU, which needs them to be fully used.
void choose_chain_counts(RunConfig& config, std::optional<u64> requested, int dimension,
                         double evaluation_cost) {
  int max_warmup_count = 1024;
  if (config.is_on_gpu) {
    max_warmup_count = 4096;
  } else if (dimension > 32) {
    max_warmup_count = 2048;
  } else if (config.is_tempered || evaluation_cost >= min_dominant_cost) {
    max_warmup_count = dimension > 8 || config.is_tempered ? 512 : 256;
  }
  if (!config.is_on_gpu)
    max_warmup_count = std::min(max_warmup_count, limit_chain_count(evaluation_cost, dimension));
  const int min_warmup_count = std::min(
      max_warmup_count, config.is_grouped ? round_up(8 * dimension, min_chains_for_nested_rhat)
                                          : round_up(16 * dimension, 128));
  const int gpu_count =
      std::clamp(round_up((1 << 21) / dimension, 4096), 4096, config.is_tempered ? 8192 : 65536);
  const int default_count = config.is_grouped  ? min_warmup_count
                            : config.is_on_gpu ? gpu_count
                                               : max_warmup_count;
  config.chain_count = static_cast<int>(requested.value_or(default_count));
  config.warmup_chain_count = std::clamp(config.chain_count, min_warmup_count, max_warmup_count);
}

u64 choose_step_budget(const RunConfig& config, int dimension) {
  constexpr double min_step_count = 4096;
  constexpr u64 min_draw_count = 128;
  const double dimension_factor = std::max(1.0, dimension / 20.0);
  const double evaluations_per_effective_draw = config.is_grouped ? 500 : 2000;
  const double budget =
      dimension_factor * std::max(min_step_count, evaluations_per_effective_draw *
                                                      config.target_ess / config.chain_count);
  return std::max(static_cast<u64>(std::min(budget, 0x1p38)), min_draw_count * config.thin);
}

/// Aims at 8 MB, which is quick to write, unless that is too few draws to be useful.
u64 choose_max_stored_draws(const Layout& layout) {
  const u64 column_count = layout.reported_count + 1;
  const u64 min_draw_count = std::min<u64>(4096, (u64{1} << 24) / column_count);
  return std::clamp<u64>((u64{1} << 20) / column_count, min_draw_count, 1 << 17);
}

}  // namespace

void check_options(const Options& options) {
  constexpr u64 max_step_count = kernels::max_step_index / 4;  // Leaves step indices for warm-up.
  require(options.chains.value_or(1) >= 1 && options.chains.value_or(1) <= max_chain_count,
          std::format("--chains must be from 1 to {}", max_chain_count));
  require(options.steps.value_or(1) >= 1 && options.steps.value_or(1) <= max_step_count,
          std::format("--steps must be from 1 to {}", max_step_count));
  require(options.warmup.value_or(0) <= max_step_count,
          std::format("--warmup may be at most {}", max_step_count));
  require(options.thin >= 1 && options.thin <= max_step_count >> 8,
          std::format("--thin must be from 1 to {}", max_step_count >> 8));
  require(!options.steps || options.thin <= *options.steps,
          std::format("--thin {} would keep none of {} steps; lower it, or raise --steps",
                      options.thin, options.steps.value_or(0)));
  require(!options.steps || !options.ess, "--steps and --ess both say when to stop; give one");
  require(is_unset_or_positive(options.ess), "--ess must be a positive number");
  require(is_unset_or_positive(options.scale), "--scale must be a positive number");
  require(is_unset_or_positive(options.max_seconds), "--max-seconds must be a positive number");
  // A resumed run cannot change this value, so it is not checked again.
  require(!options.output || options.output->resume || options.output->checkpoint_seconds >= 0,
          "--checkpoint-seconds must be a number that is not negative");
  constexpr int max_thread_count = 4096;
  require(options.threads >= 0 && options.threads <= max_thread_count,
          std::format("--threads must be from 1 to {}, or 0 for every available core",
                      max_thread_count));
}

Method choose_method(const Options& options, bool model_has_proposal) {
  const Method method = options.proposal.value_or(options.scale        ? Method::gaussian
                                                  : model_has_proposal ? Method::model
                                                                       : Method::automatic);
  const MethodInfo& info = get_method_info(method);
  require(
      !info.needs_user_proposal || model_has_proposal,
      std::format("--proposal {} needs a propose(to, from, rng) function in the model", info.name));
  require(!options.scale || info.accepts_scale,
          std::format("--scale sets a fixed walk, so it cannot go with --proposal {}; drop one",
                      info.name));
  require(
      !info.needs_warmup || options.warmup != 0,
      "--warmup 0 leaves no time to fit a proposal; drop it, or give a fixed walk with --scale");
  return method;
}

RunConfig make_run_config(const Options& options, Method method, const Layout& layout,
                          const BoundData* data, double evaluation_cost,
                          const std::optional<StoredChainCounts>& stored_counts) {
  RunConfig config;
  config.method = method;
  config.scale = options.scale;
  config.is_adaptive = get_method_info(method).is_adaptive && !options.scale;
  config.is_tempered = options.temper;
  config.is_single_precision = options.precision == Precision::f32;
  config.is_on_gpu = options.backend == Backend::cuda;
  config.is_grouped = data == nullptr;
  config.seed = options.seed.value();
  config.warmup = options.warmup;
  config.steps = options.steps;
  config.thin = options.thin;
  config.init = resolve_initial_values(options.init, layout);
  config.evaluation_cost = evaluation_cost;

  if (stored_counts && stored_counts->chain_count > 0) {
    config.chain_count = stored_counts->chain_count;
    config.warmup_chain_count = stored_counts->warmup_chain_count;
  } else {
    // Groups have few chains already, and their costs differ.
    const double cost = config.is_grouped ? 0
                        : stored_counts   ? get_format_1_cost(*data)
                                          : evaluation_cost;
    choose_chain_counts(config, options.chains, layout.dimension, cost);
  }
  config.target_ess = options.ess.value_or(config.is_grouped ? default_group_ess : default_ess);
  config.step_budget = choose_step_budget(config, layout.dimension);
  config.max_stored_draws = options.keep.value_or(
      config.is_grouped ? default_stored_draws_per_group : choose_max_stored_draws(layout));
  config.has_default_draw_limit = !options.keep;
  if (config.is_grouped) {
    config.group_draw_count =
        config.steps ? *config.steps / config.thin
                     : std::max(min_group_draws, config.max_stored_draws / config.chain_count);
  }
  return config;
}

Result make_empty_result(const RunConfig& config, const Layout& layout) {
  Result result;
  result.backend = get_name(config.is_on_gpu ? Backend::cuda : Backend::cpu);
  result.precision = get_name(config.is_single_precision ? Precision::f32 : Precision::f64);
  result.proposal = get_method_info(config.method).name;
  result.seed = config.seed;
  result.chains = config.chain_count;
  result.thin = config.thin;
  result.variables = layout.get_variables();
  return result;
}

}  // namespace hastings
