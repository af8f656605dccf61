#include "host/output/mode_table.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <span>

#include "host/output/number_format.hpp"
#include "host/support/format.hpp"
#include "host/support/text.hpp"

namespace hastings::output {
namespace {

std::span<const Mode> get_shown_modes(const Result& result) {
  constexpr std::size_t max_mode_count = 10;
  return std::span(result.modes).first(std::min(result.modes.size(), max_mode_count));
}

/// Returns the squared difference in the mean of `quantity` for each pair of shown modes, in units
/// of its posterior variance, or 0 where that is undefined.
std::vector<double> compute_separations(const Result& result, std::size_t quantity) {
  const std::span<const Mode> modes = get_shown_modes(result);
  // A run with no draws has no sd.
  const double sd = result.summaries[quantity].sd > 0 ? result.summaries[quantity].sd : 1;
  std::vector<double> separations;
  for (std::size_t i = 0; i < modes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double distance = (modes[i].mean.at(quantity) - modes[j].mean.at(quantity)) / sd;
      separations.push_back(std::isfinite(distance * distance) ? distance * distance : 0);
    }
  }
  return separations;
}

/// Selects quantities greedily, favouring pairs of modes that the earlier ones do not separate.
/// Returns their indices in ascending order.
std::vector<std::size_t> select_distinguishing_quantities(const Result& result) {
  constexpr std::size_t max_quantity_count = 4;
  // A pair of modes is separated once their means differ by a few times 0.1 sd.
  constexpr double initial_separation = 0.01;
  const std::size_t mode_count = get_shown_modes(result).size();
  std::vector<double> totals(mode_count * (mode_count - 1) / 2, initial_separation);
  std::vector<std::size_t> selected;
  while (selected.size() < std::min(max_quantity_count, result.summaries.size())) {
    std::size_t best_quantity = 0;
    double max_gain = -1;
    for (std::size_t quantity = 0; quantity < result.summaries.size(); ++quantity) {
      if (std::ranges::contains(selected, quantity)) continue;
      const std::vector<double> separations = compute_separations(result, quantity);
      double gain = 0;
      for (std::size_t pair = 0; pair < totals.size(); ++pair)
        gain += std::log1p(separations[pair] / totals[pair]);
      if (gain <= max_gain) continue;
      max_gain = gain;
      best_quantity = quantity;
    }
    selected.push_back(best_quantity);
    std::ranges::transform(totals, compute_separations(result, best_quantity), totals.begin(),
                           std::plus());
  }
  std::ranges::sort(selected);
  return selected;
}

}  // namespace

ModeTable make_mode_table(const Result& result) {
  const std::span<const Mode> modes = get_shown_modes(result);
  ModeTable table{
      std::format("The posterior has {}{}. The summary averages over them.",
                  format_count(result.modes.size(), "mode"),
                  modes.size() < result.modes.size()
                      ? std::format(", of which these are the {} heaviest", modes.size())
                      : ""),
      {{"mode", "weight"}}};
  for (const Mode& mode : modes)
    table.rows.push_back({std::to_string(table.rows.size()), format_percent(mode.weight)});
  for (const std::size_t quantity : select_distinguishing_quantities(result)) {
    const Summary& summary = result.summaries[quantity];
    table.rows.front().push_back("mean of " + make_printable(summary.name));
    for (std::size_t i = 0; i < modes.size(); ++i)
      table.rows[i + 1].push_back(format_to_uncertainty(modes[i].mean[quantity], summary.sd / 10));
  }
  return table;
}

std::string describe_mode_weights(const Result& result) {
  std::vector<std::string> weights;
  for (const Mode& mode : get_shown_modes(result)) weights.push_back(format_percent(mode.weight));
  if (weights.size() < result.modes.size()) weights.emplace_back("…");
  return std::format("{}, with weights {}", format_count(result.modes.size(), "mode"),
                     join(weights, ", "));
}

}  // namespace hastings::output
