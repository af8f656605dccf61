// The interface through which warm-up tunes a proposal. docs/architecture.md explains how to add
// one.
#pragma once

#include <string>

#include "host/adaptation/modes/basin.hpp"
#include "host/adaptation/sample_history.hpp"
#include "host/adaptation/warmup_schedule.hpp"
#include "host/state/segment.hpp"

namespace hastings {

/// What an adapter reads and changes on its temperature level.
struct AdaptedLevel {
  const RunConfig& config;
  const ChainStorage& storage;
  int index;
  SampleHistory& history;  ///< Warm-up adds a snapshot after each segment.
  Proposal& proposal;
  /// On the posterior level of a target with several basins, those basins. An adapter may refit
  /// them.
  std::span<Basin> basins;
  /// False while the chains of each basin must stay in it, so that its shape can be learned.
  bool allows_jumps;
};

/// The window that is about to begin.
struct Window {
  bool is_final_stage;
  int index;  ///< Within the stage.
  bool has_new_mode;
  /// The new centres, into which the chains have been wrapped; see periodic_coordinates.hpp.
  const std::vector<double>& periodic_centres;
};

/// Each level has its own adapter. In each window, warm-up calls `update`, and then `begin_segment`
/// and `observe` for each of `segments_per_window` segments. It calls `freeze` at the end. If
/// `RunConfig::is_adaptive` is false, it calls none of these four.
class ProposalAdapter {
 public:
  virtual ~ProposalAdapter() = default;

  [[nodiscard]] virtual Proposal make_initial_proposal(
      const RunConfig& config, int dimension,
      const std::vector<double>& periodic_centres) const = 0;

  /// Refits the proposal, typically to `level.history`. Levels are updated concurrently.
  virtual void update(const AdaptedLevel& /*level*/, const Window& /*window*/) {}

  /// Prepares the proposal for a segment, and may change the plan. All levels must return the same.
  virtual Segment begin_segment(const AdaptedLevel& /*level*/, int /*segment_index*/,
                                Segment planned) {
    return planned;
  }

  /// Adjusts the proposal's scales after a segment.
  virtual void observe(const AdaptedLevel& /*level*/, int /*segment_index*/,
                       double /*acceptance_rate*/) {}

  /// Sets the parameters that sampling will use.
  virtual void freeze(const AdaptedLevel& /*level*/) {}

  [[nodiscard]] virtual u64 get_min_segment_steps(int /*dimension*/) const { return 1; }

  /// Returns advice for the user if the fixed `warmup` is too short to adapt, and otherwise
  /// nothing.
  [[nodiscard]] virtual std::string describe_short_warmup(u64 /*warmup*/, int /*dimension*/) const {
    return {};
  }

  /// Returns the latest acceptance rate of independence moves, or 0 if the proposal has none.
  [[nodiscard]] virtual double get_independence_acceptance() const { return 0; }

  /// Returns true if `proposal` shows the target to be close to elliptical, so warm-up may be
  /// shorter.
  [[nodiscard]] virtual bool is_target_simple(const Proposal& /*proposal*/) const { return false; }

  /// An adapter with state hides this with its own list of members.
  void serialize(auto& /*archive*/) {}

  // make_method.hpp implements these three for every adapter.
  [[nodiscard]] virtual std::unique_ptr<ProposalAdapter> clone() const = 0;
  virtual void write(const ArchiveWriter& archive) = 0;
  virtual void read(const ArchiveReader& archive) = 0;
};

}  // namespace hastings
