#include "host/cli/command_output.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "host/support/format.hpp"
#include "host/support/names.hpp"

namespace hastings::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t cell_width = 8;

std::string format_json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string format_probabilities(const std::vector<double>& row) {
  std::string text;
  for (const double probability : row) {
    text += std::isnan(probability) ? std::format("{:>{}}", "-", cell_width)
                                    : std::format("{:{}.4f}", probability, cell_width);
  }
  return text;
}

}  // namespace

std::string format_finite_result(const FiniteResult& result, bool as_json) {
  const Result& run = result.run;
  if (as_json) {
    return format_json_line({{"backend", run.backend},
                             {"seed", run.seed},
                             {"chains", run.chains},
                             {"steps", run.steps},
                             {"target", result.target},
                             {"transition", result.transition},
                             {"observed_transition", result.observed},
                             {"frequencies", result.frequencies},
                             {"acceptance_rate", run.acceptance_rate},
                             {"exact_acceptance_rate", result.exact_acceptance_rate},
                             {"reducible", result.reducible},
                             {"periodic", result.period > 1},
                             {"period", result.period},
                             {"converged", run.converged},
                             {"warnings", run.warnings},
                             {"diagnostics", Json::parse(to_json(run)).at("diagnostics")}});
  }
  const std::size_t state_count = result.target.size();
  constexpr std::size_t min_matrix_width = 20;
  const std::size_t matrix_width = std::max(cell_width * state_count, min_matrix_width);
  std::string text =
      std::format("{} chains of {} steps on {}, seed {}\n\n{:12}{:{}}    {}\n", run.chains,
                  run.steps, run.backend, run.seed, "", "  exact", matrix_width, "  observed");
  const auto add_row = [&](const std::string& label, const std::vector<double>& exact,
                           const std::vector<double>& observed) {
    text += std::format("{:12}{:{}}    {}\n", label, format_probabilities(exact), matrix_width,
                        format_probabilities(observed));
  };
  for (std::size_t i = 0; i < state_count; ++i)
    add_row(std::format("from {}", i), result.transition[i], result.observed[i]);
  text += '\n';
  add_row("frequencies", result.target, result.frequencies);
  add_row("acceptance", {result.exact_acceptance_rate}, {run.acceptance_rate});
  return text +
         std::format("\nThe chain is {} and {}.\n", result.reducible ? "reducible" : "irreducible",
                     result.period > 1 ? std::format("periodic, with period {}", result.period)
                                       : "aperiodic");
}

std::string format_model_check(const ModelCheck& model_check, int architecture, bool as_json) {
  struct VariableList {
    Json sizes = Json::object();
    std::vector<std::string> labels;
  };
  VariableList parameters;
  VariableList reports;
  for (const Variable& variable : model_check.variables) {
    auto& [sizes, labels] = variable.is_report ? reports : parameters;
    sizes[variable.name] = variable.size;
    labels.push_back(variable.is_vector ? std::format("{}[{}]", variable.name, variable.size)
                                        : variable.name);
  }
  if (as_json) {
    const auto to_json_or_null = [](const std::optional<int>& value) {
      return value ? Json(*value) : Json();
    };
    return format_json_line(
        {{"dimension", model_check.dimension},
         {"vectorised", model_check.vectorised},
         {"registers", to_json_or_null(model_check.registers)},
         {"local_bytes", to_json_or_null(model_check.local_bytes)},
         {"groups", model_check.groups > 0 ? Json(model_check.groups) : Json()},
         {"has_proposal", model_check.has_proposal},
         {"parameters", parameters.sizes},
         {"reports", reports.sizes},
         {"cubin", model_check.cubin.empty() ? Json() : Json(model_check.cubin.string())}});
  }
  std::string text = std::format("dimension   {}\nparameters  {}\n", model_check.dimension,
                                 join(parameters.labels, ", "));
  if (!reports.labels.empty()) text += std::format("reports     {}\n", join(reports.labels, ", "));
  if (model_check.groups > 0) text += std::format("groups      {}\n", model_check.groups);
  text += std::format("CPU         {}\n",
                      model_check.vectorised ? "vectorised" : "one chain at a time");
  if (!model_check.registers) return text + "GPU         no kernel\n";
  return text + std::format("GPU         sm_{}: {} registers, {} bytes of local memory\n",
                            architecture, *model_check.registers,
                            model_check.local_bytes.value_or(0));
}

std::string format_devices(const std::vector<Device>& device_list, bool as_json) {
  Json entries = Json::array();
  std::string text;
  for (const Device& device : device_list) {
    entries.push_back({{"backend", get_name(device.backend)},
                       {"usable", device.usable},
                       {"description", device.description}});
    text += std::format("{:6}{}{}\n", get_name(device.backend),
                        device.usable ? "" : "none: ", device.description);
  }
  return as_json ? format_json_line(entries) : text;
}

}  // namespace hastings::cli
