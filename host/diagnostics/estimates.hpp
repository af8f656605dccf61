// Computes the summaries of a run from its sampling statistics.
#pragma once

#include <hastings/result.hpp>
#include <vector>

#include "host/diagnostics/sampling_statistics.hpp"

namespace hastings {

/// The state from which summaries and diagnostics are computed.
struct DiagnosticInputs {
  const RunContext& context;
  const ChainSet& chains;
  const SamplingStatistics& statistics;
};

/// Returns each chain's mean of the moment `row` of `quantity`.
std::vector<double> compute_chain_means(const DiagnosticInputs& inputs, int quantity,
                                        kernels::MomentRow row);

/// Returns the smallest defined ESS of any quantity, or NaN if none is defined.
double compute_min_ess(const DiagnosticInputs& inputs);

/// Returns the summary of each reported quantity. With no retained draw, every statistic is NaN.
std::vector<Summary> summarise_quantities(const DiagnosticInputs& inputs);

Tempering summarise_tempering(const DiagnosticInputs& inputs);

/// Returns each chain's first-order contribution to the error of the log evidence.
std::vector<double> compute_evidence_errors(const DiagnosticInputs& inputs);

}  // namespace hastings
