// Wraps a struct of host parameters as a `Proposal`.
#pragma once

#include <hastings/kernels/proposals/registry.hpp>

#include "host/state/proposal.hpp"
#include "host/support/archive.hpp"

namespace hastings {

/// The host's form of the parameters of the kernel `Value::Kernel`. It may also define
/// `get_specialized_kind()`.
template <class Value>
concept HostParameters = kernels::Proposal<typename Value::Kernel> && std::semiregular<Value> &&
                         requires(Value value, StagingArea& area, const ArchiveWriter& archive) {
                           {
                             value.template stage<float>(area)
                           } -> std::same_as<typename Value::Kernel::template Parameters<float>>;
                           value.serialize(archive);
                         };

template <HostParameters Value>
class ProposalHolder final : public ProposalParameters {
 public:
  explicit ProposalHolder(Value value) : value_(std::move(value)) {}

  [[nodiscard]] std::unique_ptr<ProposalParameters> clone() const override {
    return std::make_unique<ProposalHolder>(value_);
  }

  [[nodiscard]] ProposalKind get_kind() const override {
    return kernels::proposal_kind<typename Value::Kernel>;
  }

  [[nodiscard]] ProposalKind get_specialized_kind() const override {
    if constexpr (requires { value_.get_specialized_kind(); }) {
      return value_.get_specialized_kind();
    } else {
      return get_kind();
    }
  }

  const void* stage(Precision precision, StagingArea& area) const override {
    return precision == Precision::f32 ? stage_as<float>(area) : stage_as<double>(area);
  }

  void write(const ArchiveWriter& archive) override { value_.serialize(archive); }
  void read(const ArchiveReader& archive) override { value_.serialize(archive); }

  [[nodiscard]] const void* find_value(const std::type_info& type) const override {
    return type == typeid(Value) ? &value_ : nullptr;
  }

 private:
  template <class T>
  const void* stage_as(StagingArea& area) const {
    using Parameters = Value::Kernel::template Parameters<T>;
    static_assert(std::is_trivially_copyable_v<Parameters>);
    return area.stage_input<Parameters>(std::array{value_.template stage<T>(area)});
  }

  Value value_;
};

template <HostParameters Value>
Proposal make_proposal(Value value) {
  return Proposal(std::make_unique<ProposalHolder<Value>>(std::move(value)));
}

}  // namespace hastings
