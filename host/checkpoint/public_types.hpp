// The stored members of the public types, whose own headers say nothing of storage.
#pragma once

#include <hastings/options.hpp>
#include <hastings/result.hpp>

#include "host/support/archive.hpp"

namespace hastings {

/// Visits the options that a resumed run may not change.
void serialize_fixed_options(auto& archive, Options& options) {
  archive("backend", options.backend);
  archive("precision", options.precision);
  archive("seed", options.seed);
  archive("chains", options.chains);
  archive("warmup", options.warmup);
  archive("thin", options.thin);
  archive("init", options.init);
  archive("proposal", options.proposal);
  archive("scale", options.scale);
  archive("temper", options.temper);
  archive("keep", options.keep);
  archive("split", options.split);
}

void serialize(auto& archive, Output& output) {
  archive("csv", output.csv);
  archive("checkpoint_seconds", output.checkpoint_seconds);
  archive("data_files", output.data_files);
}

void serialize(auto& archive, Options& options) {
  serialize_fixed_options(archive, options);
  archive("steps", options.steps);
  archive("ess", options.ess);
  archive("output", options.output);
}

void serialize(auto& archive, Seconds& seconds) {
  archive("warmup", seconds.warmup);
  archive("fitting", seconds.fitting);
  archive("sampling", seconds.sampling);
}

void serialize(auto& archive, Variable& variable) {
  archive("name", variable.name);
  archive("size", variable.size);
  archive("is_vector", variable.is_vector);
  archive("is_report", variable.is_report);
  archive("is_integer", variable.is_integer);
}

void serialize(auto& archive, Histogram& histogram) {
  archive("lower", histogram.lower);
  archive("upper", histogram.upper);
  archive("shares", histogram.shares);
  archive("below", histogram.below);
  archive("above", histogram.above);
}

void serialize(auto& archive, CircularSummary& circular) {
  archive("mean", circular.mean);
  archive("sd", circular.sd);
  archive("resultant_length", circular.resultant_length);
}

void serialize(auto& archive, Summary& summary) {
  archive("name", summary.name);
  archive("mean", summary.mean);
  archive("sd", summary.sd);
  archive("q05", summary.q05);
  archive("q50", summary.q50);
  archive("q95", summary.q95);
  archive("mcse_mean", summary.mcse_mean);
  archive("mcse_q05", summary.mcse_q05);
  archive("mcse_q50", summary.mcse_q50);
  archive("mcse_q95", summary.mcse_q95);
  archive("ess", summary.ess);
  archive("ess_tail", summary.ess_tail);
  archive("rhat", summary.rhat);
  archive("histogram", summary.histogram);
  archive("probabilities", summary.probabilities);
  archive("circular", summary.circular);
}

void serialize(auto& archive, Tempering& tempering) {
  archive("betas", tempering.betas);
  archive("swap_rates", tempering.swap_rates);
  archive("round_trips", tempering.round_trips);
  archive("log_evidence", tempering.log_evidence);
  archive("log_evidence_se", tempering.log_evidence_se);
}

void serialize(auto& archive, Mode& mode) {
  archive("weight", mode.weight);
  archive("mean", mode.mean);
}

void serialize(auto& archive, ModeSearch& search) {
  archive("radius", search.radius);
  archive("starts", search.starts);
}

void serialize(auto& archive, Diagnostic& diagnostic) {
  archive("code", diagnostic.code);
  archive("quantities", diagnostic.quantities);
  archive("message", diagnostic.message);
}

void serialize(auto& archive, Result& result) {
  archive("group", result.group);
  archive("error", result.error);
  archive("backend", result.backend);
  archive("precision", result.precision);
  archive("proposal", result.proposal);
  archive("seed", result.seed);
  archive("chains", result.chains);
  archive("warmup", result.warmup);
  archive("steps", result.steps);
  archive("thin", result.thin);
  archive("proposals", result.proposals);
  archive("nan_rejections", result.nan_rejections);
  archive("acceptance_rate", result.acceptance_rate);
  archive("converged", result.converged);
  archive("diagnostics", result.diagnostics);
  archive("warnings", result.warnings);
  archive("seconds", result.seconds);
  archive("variables", result.variables);
  archive("summaries", result.summaries);
  archive("tempering", result.tempering);
  archive("modes", result.modes);
  archive("mode_search", result.mode_search);
}

}  // namespace hastings
