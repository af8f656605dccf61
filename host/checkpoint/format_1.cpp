#include "host/checkpoint/format_1.hpp"

#include <algorithm>
#include <array>
#include <hastings/math/scalar.hpp>
#include <hastings/options.hpp>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace hastings::format_1 {
namespace {

/// The values of a proposal's `kernel`.
enum class Kernel { walk = 1, componentwise, fitted, own };

/// Each pair is a key of format 1 and its name in format 2.
void rename_keys(Document& object,
                 std::initializer_list<std::pair<const char*, const char*>> keys) {
  for (const auto& [old_key, new_key] : keys) {
    object[new_key] = std::move(object.at(old_key));
    object.erase(old_key);
  }
}

/// Format 1 gave every proposal the members of all. Those that a type does not read are left in
/// place.
void migrate_proposal(Document& proposal) {
  rename_keys(proposal, {{"windows", "periodic_centres"},
                         {"drivers", "conditioner_count"},
                         {"root_shape", "cholesky_shape"},
                         {"roots", "cholesky_factors"},
                         {"inverse_roots", "inverse_cholesky_factors"},
                         {"independent_moves", "independence_count"},
                         {"crank_moves", "pcn_count"},
                         {"crank_angle_sine", "pcn_step_size"}});
  switch (proposal.at("kernel").get<Kernel>()) {
    case Kernel::walk:
      proposal["kind"] = Method::gaussian;
      proposal["scale_search"] = proposal.at("on_accept") == 1
                                     ? Document()
                                     : Document{{"accept_scale_factor", proposal.at("on_accept")},
                                                {"reject_scale_factor", proposal.at("on_reject")},
                                                {"max_scale", proposal.at("largest_scale")}};
      break;
    case Kernel::componentwise:
      proposal["kind"] = Method::componentwise;
      rename_keys(proposal, {{"factor", "scales"}});
      break;
    case Kernel::fitted:
      proposal["kind"] = Method::automatic;
      break;
    case Kernel::own:
      proposal["kind"] = Method::model;
      break;
  }
}

void migrate_chain_set(Document& chains) {
  rename_keys(chains, {{"ensemble", "storage"},
                       {"typical_likelihoods", "log_likelihood_offsets"},
                       {"kinship", "superchains"}});
  rename_keys(chains["storage"], {{"rungs", "level_count"}, {"chains", "chain_count"}});
  rename_keys(chains["superchains"],
              {{"clones", "chains_per_superchain"}, {"ancestors", "superchain_count"}});
  chains["reference"] = Document::binary({});
  for (Document& proposal : chains.at("proposals")) migrate_proposal(proposal);
}

void migrate_draw_store(Document& store) {
  rename_keys(store, {{"columns", "column_count"}, {"numbers", "draw_numbers"}});
}

void migrate_funnel_detector(Document& owner) {
  rename_keys(owner, {{"neck", "funnel"}});
  rename_keys(owner["funnel"],
              {{"towering", "upper_quantile_gap"}, {"shortfall", "log_weight_excess"}});
  owner["funnel"]["has_spike"] = false;
  owner["funnel"]["pole_coordinate"] = nullptr;
}

/// `proposal` is the posterior level's, already migrated.
void migrate_warmup(Document& warmup, const Document& proposal, const Document& options) {
  rename_keys(warmup, {{"steps", "step_count"},
                       {"windows_done", "window_index"},
                       {"leg", "segment_index"},
                       {"leg_steps", "segment_steps"},
                       {"discoveries", "new_mode_count"},
                       {"tuners", "levels"},
                       {"watch", "monitor"},
                       {"probe", "tail_check_chains"}});
  warmup["periodic_centres"] = proposal.at("periodic_centres");
  rename_keys(warmup["monitor"],
              {{"steps", "step_counts"}, {"figures", "statistics"}, {"calm", "pass_count"}});
  migrate_chain_set(warmup["tail_check_chains"]);

  // The default method begins with a walk, so only the options tell it from `gaussian`.
  const bool is_default = options.at("proposal").is_null() && options.at("scale").is_null();
  const bool is_automatic = options.at("proposal") == Method::automatic ||
                            (is_default && proposal.at("kind") != Method::model);
  for (Document& level : warmup["levels"]) {
    level["method"] = is_automatic ? Document(Method::automatic) : proposal.at("kind");
    level["history"] = {{"chain_count", level.at("chains")},
                        {"dimension", level.at("dimension")},
                        {"snapshots", std::move(level.at("snapshots"))}};
  }

  Document& findings = warmup.at("findings");
  rename_keys(findings, {{"settled", "is_stationary"}, {"runaway", "unbounded_coordinate"}});
  if (findings["unbounded_coordinate"] < 0) findings["unbounded_coordinate"] = nullptr;
  migrate_funnel_detector(findings);
  findings["search"] = {{"start_count", 0},
                        {"is_complete", true},
                        {"pole_coordinate", nullptr},
                        {"max_log_density", -infinity},
                        {"seeded_basins", Document::array()},
                        {"other_basins", Document::array()}};
  findings["is_truncated"] = warmup.at("hurried");
  findings["basins"] = Document::array();
  findings["missed_peak"] = Document::binary({});
  findings["improper_prior_coordinate"] = nullptr;
}

void migrate_statistics(Document& statistics) {
  rename_keys(statistics, {{"steps", "step_count"},
                           {"kept", "draw_count"},
                           {"accepted", "accepted_count"},
                           {"not_numbers", "nan_count"},
                           {"exchanges", "swap_count"},
                           {"totals", "accumulators"},
                           {"sketch", "draw_subsample"}});
  rename_keys(statistics["accumulators"], {{"bins", "bin_count"}});
  rename_keys(statistics.at("batches"), {{"chains", "chain_count"},
                                         {"quantities", "quantity_count"},
                                         {"length", "batch_length"},
                                         {"draws", "draw_count"}});
  for (const char* snapshot : {"early", "recent"})
    rename_keys(statistics.at(snapshot), {{"kept", "draw_count"}});
  migrate_funnel_detector(statistics);
  migrate_draw_store(statistics["draw_subsample"]);
}

/// A phrase that identifies each message that format 1 could store.
constexpr auto diagnostic_phrases = std::to_array<std::pair<std::string_view, DiagnosticCode>>({
    {"before any draw was kept", DiagnosticCode::no_draws},
    {"the density looks improper", DiagnosticCode::improper_density},
    {"The chains are stuck", DiagnosticCode::no_movement},
    {"narrows to a spike", DiagnosticCode::funnel},
    {"stuck for much of the run", DiagnosticCode::long_holding_time},
    {"(split R-hat above", DiagnosticCode::split_rhat},
    {"(nested R-hat)", DiagnosticCode::nested_rhat},
    {"still drifted after warm-up", DiagnosticCode::drift},
    {"had not settled", DiagnosticCode::nonstationary_warmup},
    {"stays in one part of its range", DiagnosticCode::slow_mixing},
    {"did not reach an ESS", DiagnosticCode::low_ess},
    {"a mode that warm-up missed", DiagnosticCode::missed_mode},
    {"round trips between", DiagnosticCode::few_round_trips},
    {"disagree on the evidence", DiagnosticCode::evidence_disagreement},
    {"The log density was NaN", DiagnosticCode::nan_density},
    {"are too heavy", DiagnosticCode::heavy_tails},
    {"so it has no mean", DiagnosticCode::non_finite_report},
    {"The run stopped at an ESS", DiagnosticCode::ess_below_target},
});

}  // namespace

void migrate_run_record(Document& record) {
  rename_keys(record, {{"groups_done", "finished_group_count"}});
  record.at("options")["split"] = Document::array();
  // Format 1's default stored draws as an explicit `keep` does, with a limit of 128 for a group.
  record["always_drops_chains"] = true;
  Document& keep = record["options"].at("keep");
  if (keep.is_null() && !record.at("column").get<std::string>().empty()) keep = 128;
  record["chain_counts"] = {{"chain_count", 0}, {"warmup_chain_count", 0}};
}

void migrate_sampler(Document& sampler, const Document& options) {
  rename_keys(sampler, {{"clock", "step_index"},
                        {"leg", "segment"},
                        {"pilot", "pilot_chains"},
                        {"starts", "initializer"},
                        {"record", "statistics"},
                        {"least_ess", "min_ess"},
                        {"trace", "warmup_trace"}});
  rename_keys(sampler["segment"], {{"steps", "step_count"},
                                   {"exchanges", "swaps_replicas"},
                                   {"done", "completed_step_count"},
                                   {"accepted", "accepted_counts"}});
  sampler["segment"]["nan_count"] = 0;
  rename_keys(sampler["initializer"], {{"round", "attempt_count"}});
  for (const char* chains : {"chains", "pilot_chains"}) migrate_chain_set(sampler.at(chains));
  for (const char* store : {"pilot_draws", "warmup_trace"}) migrate_draw_store(sampler.at(store));
  migrate_warmup(sampler.at("warmup"), sampler["chains"]["proposals"].back(), options);
  migrate_statistics(sampler["statistics"]);
  sampler["modes"] = {{"basins", Document::array()},
                      {"mode_indices", Document::binary({})},
                      {"last_observation", 0},
                      {"weights", Document::binary({})},
                      {"sums", Document::binary({})}};
}

void migrate_result(Document& result) {
  if (result.contains("diagnostics")) return;
  Document diagnostics = Document::array();
  for (const std::string& message : result.at("warnings").get<std::vector<std::string>>()) {
    const auto* found = std::ranges::find_if(
        diagnostic_phrases, [&](const auto& entry) { return message.contains(entry.first); });
    if (found == diagnostic_phrases.end()) continue;
    diagnostics.push_back(
        {{"code", found->second}, {"quantities", Document::array()}, {"message", message}});
  }
  result["diagnostics"] = std::move(diagnostics);
  result["modes"] = Document::array();
  result["mode_search"] = nullptr;
  for (Document& summary : result.at("summaries")) {
    for (const char* key : {"mcse_q05", "mcse_q50", "mcse_q95", "ess_tail"})
      summary[key] = undefined;
  }
}

}  // namespace hastings::format_1
