#include "host/adaptation/chain_initializer.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <hastings/error.hpp>
#include <hastings/kernels/random/sequential_rng.hpp>

#include "host/adaptation/adapters/random_walk.hpp"
#include "host/adaptation/roughness.hpp"
#include "host/support/format.hpp"

namespace hastings {
namespace {

constexpr int max_attempt_count = 40;
/// After this many attempts, the points that are still invalid are copied from valid ones.
constexpr int max_redraw_attempts = 6;

/// Throws unless the kernel's log densities equal those of the host's scalar code. An extreme point
/// can amplify rounding, so only a mismatch at most of the tested points is an error.
void verify_against_host(const RunContext& context, const ChainStorage& storage) {
  const int checked_count = std::min(storage.chain_count, 8);
  const double tolerance = context.config.is_single_precision ? 1e-2 : 1e-4;
  const std::vector<double> kernel_values = storage.compute_log_densities(0, 1);
  int mismatch_count = 0;
  for (int chain = 0; chain < checked_count; ++chain) {
    const InspectedPoint point = context.model.inspect_point(storage.get_point(0, chain));
    const double expected = point.get_log_density();
    const bool agrees = std::isfinite(expected) ? std::abs(kernel_values[chain] - expected) <=
                                                      tolerance * (1 + std::abs(expected))
                                                : !std::isfinite(kernel_values[chain]);
    // The diagnostics report a model whose own rounding noise explains the difference.
    const auto is_rough = [&] {
      return measure_roughness(context.model, point.coordinates,
                               std::vector(storage.dimension, 1.0)) > tolerance;
    };
    if (agrees || is_rough() || 2 * ++mismatch_count <= checked_count) continue;
    const std::string mismatch =
        std::format("at {} the kernel's log density is {} and the host's is {}",
                    context.model.format_point(point), format_number(kernel_values[chain]),
                    format_number(expected));
    if (context.config.is_single_precision) {
      throw InputError(
          std::format("f32 is too coarse for this model: {}; use --precision f64", mismatch));
    }
    if (!context.config.is_on_gpu) {
      throw ModelError(std::format(
          "{}; look for a variable that is never set, or an index past the end of an array",
          mismatch));
    }
    throw DeviceError(std::format(
        "{}; use --backend cpu, and check that the model and its helpers are marked HASTINGS_FN",
        mismatch));
  }
}

ModelError make_no_start_error(const RunContext& context, const ChainStorage& storage) {
  const InspectedPoint point = context.model.inspect_point(storage.get_point(0, 0));
  const std::string location = context.model.format_point(point);
  if (!point.error_message.empty())
    return ModelError{std::format("at the start {}, {}", location, point.error_message)};
  if (point.get_log_density() == infinity) return make_infinite_density_error(location);
  if (std::isfinite(point.get_log_density())) {
    return ModelError{
        std::format("f32 is too coarse for this model: at the start {} the log density overflows; "
                    "use --precision f64",
                    location)};
  }
  const char* value = std::isnan(point.get_log_density()) ? "NaN" : "-infinity";
  if (context.config.starts_at_one_point()) {
    return ModelError{
        std::format("the log density is {} at the start {}; choose a start where it is finite",
                    value, location)};
  }
  return ModelError{std::format(
      "found no start: the log density is not finite at any of {} random points, such as {} at {}. "
      "Declare each parameter's domain, check that the data suits each distribution, or give a "
      "start "
      "with --init",
      max_attempt_count * storage.chain_count, value, location)};
}

}  // namespace

ModelError make_infinite_density_error(std::string_view location) {
  return ModelError{std::format(
      "the log density is +infinity at {}; expected a finite value or -infinity. Fix the model, or "
      "restrict the parameter's domain",
      location)};
}

void prepare_evaluation(ChainSet& chains, int point_count, int dimension) {
  chains.storage = ChainStorage(1, point_count, dimension);
  // From -infinity, a walk of scale 0 accepts its own point wherever the log density is finite.
  chains.storage.fill_row(kernels::prior_row, -infinity);
  chains.proposals = {make_isotropic_walk(dimension, 0)};
  chains.betas = {1};
}

void ChainInitializer::begin() {
  constexpr int max_superchain_count = 4096;
  const RunConfig& config = context_.config;
  const int dimension = context_.model.layout.dimension;
  const int point_count =
      config.starts_at_one_point() ? 1
      : config.burns_in_directly()
          ? make_superchain_layout(config.chain_count, max_superchain_count).superchain_count
          : config.warmup_chain_count;
  prepare_evaluation(chains_, point_count, dimension);
  for (int chain = 0; chain < point_count; ++chain) draw_point(chain);
}

bool ChainInitializer::validate_points() {
  ChainStorage& storage = chains_.storage;
  const bool differs_from_host =
      context_.config.is_on_gpu || context_.model.code.path == kernels::Path::lanes;
  if (attempt_count_++ == 0 && differs_from_host && context_.first_population == 0)
    verify_against_host(context_, storage);
  const std::vector<double> log_densities = storage.compute_log_densities(0, 1);
  std::vector<int> valid;
  std::vector<int> invalid;
  for (int chain = 0; chain < storage.chain_count; ++chain)
    (std::isfinite(log_densities[chain]) ? valid : invalid).push_back(chain);
  if (valid.empty() &&
      (attempt_count_ == max_attempt_count || context_.config.starts_at_one_point()))
    throw make_no_start_error(context_, storage);

  const bool copies_valid_points = !valid.empty() && attempt_count_ >= max_redraw_attempts;
  for (const int chain : invalid) {
    if (copies_valid_points) {
      storage.copy_chain(0, valid[chain % valid.size()], 0, chain);
    } else {
      draw_point(chain);
    }
  }
  return invalid.empty() || copies_valid_points;
}

void ChainInitializer::draw_point(int chain) {
  const RunConfig& config = context_.config;
  kernels::SequentialRng<math::Scalar<double>, double> rng(
      {config.seed, context_.first_population, static_cast<u32>(chain),
       static_cast<u64>(attempt_count_)},
      kernels::RandomStream::initialization);
  double radius = 2;
  if (attempt_count_ >= max_redraw_attempts) {
    // After repeated failures, try every scale from 0.02 to 20,000.
    radius *= std::pow(10, 6 * rng.uniform() - 2);
  }
  std::vector<double> x(unconstrained_.layout.dimension);
  for (const LayoutEntry& entry : unconstrained_.layout.entries) {
    if (entry.variable.is_report) break;
    for (int i = 0; i < entry.get_coordinate_count(); ++i) {
      const double u = rng.uniform();
      x[entry.binding.first_index + i] = entry.kind == DomainKind::integer ? logit(u)
                                         : entry.kind == DomainKind::periodic
                                             ? 2 * pi * u
                                             : radius * (2 * u - 1);
    }
  }
  const bool is_constrained_space = context_.model.layout.is_constrained_space;
  if (!config.init.empty() || is_constrained_space) {
    InspectedPoint point = unconstrained_.inspect_point(std::move(x), config.init);
    x = std::move(is_constrained_space ? point.quantities : point.coordinates);
  }
  for (int i = 0; i < chains_.storage.dimension; ++i) {
    // The inverse and forward transforms may have rounded a value that the user gave.
    const bool is_given =
        is_constrained_space && !config.init.empty() && !std::isnan(config.init[i]);
    chains_.storage.get_coordinate(0, i)[chain] = is_given ? config.init[i] : x[i];
  }
}

}  // namespace hastings
