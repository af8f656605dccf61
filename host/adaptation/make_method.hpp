// Everything that a file in adapters/ needs to define a method.
#pragma once

#include "host/adaptation/methods.hpp"
#include "host/adaptation/periodic_coordinates.hpp"
#include "host/adaptation/tuning_rules.hpp"
#include "host/state/make_proposal.hpp"

namespace hastings {

/// Adds the virtual functions that copy and store an adapter.
template <std::derived_from<ProposalAdapter> Adapter>
class StorableAdapter final : public Adapter {
 public:
  [[nodiscard]] std::unique_ptr<ProposalAdapter> clone() const override {
    return std::make_unique<StorableAdapter>(*this);
  }
  void write(const ArchiveWriter& archive) override { Adapter::serialize(archive); }
  void read(const ArchiveReader& archive) override { Adapter::serialize(archive); }
};

template <HostParameters Parameters, std::derived_from<ProposalAdapter> Adapter>
MethodInfo make_method(const MethodTraits& traits) {
  return {
      traits, Parameters::Kernel::needs_user_proposal, [] { return make_proposal(Parameters{}); },
      [] { return Polymorphic<ProposalAdapter>(std::make_unique<StorableAdapter<Adapter>>()); }};
}

}  // namespace hastings
