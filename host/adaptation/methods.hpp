// The values of `--proposal`: one for each entry of `kernels::Proposals`.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "host/adaptation/proposal_adapter.hpp"

namespace hastings {

struct MethodTraits {
  std::string_view name;       ///< The value of `--proposal`.
  bool is_adaptive = true;     ///< Whether warm-up tunes the proposal when there is no `--scale`.
  bool accepts_scale = false;  ///< Whether `--scale` may fix the proposal.
  bool needs_warmup = false;   ///< Whether `--warmup 0` is an error.
  /// Whether warm-up begins with a scale search. The initial proposal must then be a `RandomWalk`.
  bool searches_scale = false;
};

struct MethodInfo : MethodTraits {
  bool needs_user_proposal;
  Proposal (*make_default_proposal)();
  Polymorphic<ProposalAdapter> (*make_adapter)();
};

/// Each file in adapters/ specialises this for its kernel, with `make_method`.
template <class Kernel>
MethodInfo describe_method();

/// Throws InputError if `method` is not a registered value.
const MethodInfo& get_method_info(Method method);

/// Returns the names in the order of `Method`.
std::span<const std::string_view> get_method_names();

/// Returns the kernels that a run is known to need. The last is the one that samples.
std::vector<ProposalKind> list_proposal_kinds(const RunConfig& config);

// A stored proposal records its kind, from which reading recreates its type.
void serialize(const ArchiveWriter& archive, Proposal& proposal);
void serialize(const ArchiveReader& archive, Proposal& proposal);

/// One level's adaptation state.
struct LevelAdaptation {
  LevelAdaptation() = default;
  explicit LevelAdaptation(Method adapted_method)
      : method(adapted_method), adapter(get_method_info(method).make_adapter()) {}

  void serialize(const ArchiveWriter& archive);
  void serialize(const ArchiveReader& archive);

  Method method = Method::automatic;
  Polymorphic<ProposalAdapter> adapter;
  SampleHistory history;
};

}  // namespace hastings
