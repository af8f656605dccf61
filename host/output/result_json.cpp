// Written in one pass, with no document tree: `--by` calls this once for every group.

#include <cmath>
#include <concepts>
#include <hastings/result.hpp>
#include <nlohmann/json.hpp>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "host/support/format.hpp"
#include "host/support/text.hpp"

namespace hastings {
namespace output {
namespace {

class JsonWriter {
 public:
  [[nodiscard]] std::string get_text() const { return buffer_; }

  /// Writes `key` verbatim, so it must not need escaping.
  template <class Value>
  void write_member(std::string_view key, const Value& content) {
    append_separator();
    buffer_.append("\"").append(key).append("\": ");
    write_value(content);
  }

  /// Escapes `name`, which may contain arbitrary bytes.
  template <class Value>
  void write_escaped_member(const std::string& name, const Value& content) {
    append_separator();
    write_value(name);
    append(": ");
    write_value(content);
  }

  /// Writes an object whose members `write_members` writes.
  void write_value(const std::invocable auto& write_members) {
    append("{");
    write_members();
    append("}");
  }

  void write_value(bool flag) { append(flag ? "true" : "false"); }

  void write_value(std::integral auto number) { append(std::to_string(number)); }

  void write_value(double number) {
    if (std::isfinite(number)) {
      append_number(buffer_, number);
    } else {
      append("null");
    }
  }

  void write_value(const std::string& string) {
    append(nlohmann::json(escape_invalid_utf8(string)).dump());
  }

  void write_value(const Diagnostic& diagnostic) {
    write_value([&] {
      write_member("code", std::string(to_string(diagnostic.code)));
      write_member("quantities", diagnostic.quantities);
      write_member("message", diagnostic.message);
    });
  }

  void write_value(const std::optional<ModeSearch>& search) {
    if (!search) {
      append("null");
      return;
    }
    write_value([&] {
      write_member("radius", search->radius);
      write_member("starts", search->starts);
    });
  }

  template <std::ranges::input_range Elements>
  void write_value(const Elements& elements) {
    append("[");
    for (const auto& element : elements) {
      append_separator();
      write_value(element);
    }
    append("]");
  }

 private:
  void append(std::string_view fragment) { buffer_.append(fragment); }

  void append_separator() {
    const char last = buffer_.back();
    if (last != '{' && last != '[') append(", ");
  }

  std::string buffer_;
};

void write_summary(JsonWriter& json, const Summary& summary) {
  json.write_member("mean", summary.mean);
  json.write_member("sd", summary.sd);
  json.write_member("q05", summary.q05);
  json.write_member("q50", summary.q50);
  json.write_member("q95", summary.q95);
  json.write_member("mcse_mean", summary.mcse_mean);
  json.write_member("ess", summary.ess);
  json.write_member("rhat", summary.rhat);
  json.write_member("ess_tail", summary.ess_tail);
  json.write_member("mcse_q05", summary.mcse_q05);
  json.write_member("mcse_q50", summary.mcse_q50);
  json.write_member("mcse_q95", summary.mcse_q95);
  if (!summary.probabilities.empty()) {
    json.write_member("probabilities", [&] {
      for (const ValueProbability& entry : summary.probabilities) {
        json.write_member(std::to_string(entry.value), entry.probability);
      }
    });
  }
  if (summary.circular) {
    json.write_member("circular_mean", summary.circular->mean);
    json.write_member("circular_sd", summary.circular->sd);
    json.write_member("resultant_length", summary.circular->resultant_length);
  }
}

void write_tempering(JsonWriter& json, const Tempering& tempering) {
  json.write_member("log_evidence", tempering.log_evidence);
  json.write_member("log_evidence_se", tempering.log_evidence_se);
  json.write_member("betas", tempering.betas);
  json.write_member("swap_rates", tempering.swap_rates);
  json.write_member("round_trips", tempering.round_trips);
}

void write_mode(JsonWriter& json, const Mode& mode, const std::vector<Summary>& summaries) {
  json.write_member("weight", mode.weight);
  json.write_member("mean", [&] {
    for (const auto& [summary, mean] : std::views::zip(summaries, mode.mean))
      json.write_escaped_member(summary.name, mean);
  });
}

void write_result(JsonWriter& json, const Result& result) {
  if (result.group) json.write_member("group", *result.group);
  if (!result.error.empty()) json.write_member("error", result.error);
  json.write_member("backend", result.backend);
  json.write_member("precision", result.precision);
  json.write_member("proposal", result.proposal);
  json.write_member("seed", result.seed);
  json.write_member("chains", result.chains);
  json.write_member("warmup", result.warmup);
  json.write_member("steps", result.steps);
  json.write_member("thin", result.thin);
  json.write_member("proposals", result.proposals);
  json.write_member("acceptance_rate", result.acceptance_rate);
  json.write_member("nan_rejections", result.nan_rejections);
  json.write_member("interrupted", result.interrupted);
  json.write_member("converged", result.converged);
  json.write_member("warnings", result.warnings);
  json.write_member("diagnostics", result.diagnostics);
  json.write_member("seconds", [&] {
    json.write_member("compile", result.seconds.compile);
    json.write_member("warmup", result.seconds.warmup);
    json.write_member("fitting", result.seconds.fitting);
    json.write_member("sampling", result.seconds.sampling);
  });
  json.write_member("parameters", [&] {
    for (const Summary& summary : result.summaries) {
      json.write_escaped_member(summary.name, [&] { write_summary(json, summary); });
    }
  });
  json.write_member("modes", result.modes | std::views::transform([&](const Mode& mode) {
                               return [&] { write_mode(json, mode, result.summaries); };
                             }));
  json.write_member("mode_search", result.mode_search);
  if (result.tempering) write_tempering(json, *result.tempering);
}

}  // namespace
}  // namespace output

std::string to_json(const Result& result) {
  output::JsonWriter json;
  json.write_value([&] { output::write_result(json, result); });
  return json.get_text();
}

}  // namespace hastings
