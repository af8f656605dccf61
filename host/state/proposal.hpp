// One population's proposal on the host. Engines and checkpoints use it without knowing its type.
#pragma once

#include <hastings/kernels/chain_state.hpp>
#include <hastings/options.hpp>
#include <typeinfo>
#include <utility>

#include "host/state/staging_area.hpp"
#include "host/support/polymorphic.hpp"

namespace hastings {

using kernels::ProposalKind;

struct ArchiveReader;
struct ArchiveWriter;

/// make_proposal.hpp implements this interface for any struct of parameters.
class ProposalParameters {
 public:
  virtual ~ProposalParameters() = default;

  [[nodiscard]] virtual std::unique_ptr<ProposalParameters> clone() const = 0;

  /// Returns the kernel that runs any parameters of this type.
  [[nodiscard]] virtual ProposalKind get_kind() const = 0;
  /// Returns the fastest kernel that runs these particular parameters.
  [[nodiscard]] virtual ProposalKind get_specialized_kind() const = 0;

  /// Copies the kernel's `Parameters` and their arrays to `area`, and returns the kernel's pointer.
  virtual const void* stage(Precision precision, StagingArea& area) const = 0;

  virtual void write(const ArchiveWriter& archive) = 0;
  virtual void read(const ArchiveReader& archive) = 0;

  /// Returns the parameters if their type is `type`, and otherwise null.
  [[nodiscard]] virtual const void* find_value(const std::type_info& type) const = 0;
};

using Proposal = Polymorphic<ProposalParameters>;

/// Returns the parameters of `proposal` if their type is `Value`, and otherwise null.
template <class Value>
const Value* get_if(const Proposal& proposal) {
  return static_cast<const Value*>(proposal->find_value(typeid(Value)));
}

template <class Value>
Value* get_if(Proposal& proposal) {
  return const_cast<Value*>(get_if<Value>(std::as_const(proposal)));
}

}  // namespace hastings
