#include "host/adaptation/methods.hpp"

#include <algorithm>
#include <format>
#include <hastings/error.hpp>
#include <hastings/kernels/proposals/registry.hpp>
#include <ranges>
#include <utility>

#include "host/support/archive.hpp"
#include "host/support/format.hpp"

namespace hastings {
namespace {

template <class Kernel>
constexpr bool is_registered_as(Method method) {
  return kernels::Proposals::index_of<Kernel> == std::to_underlying(method);
}
static_assert(is_registered_as<kernels::TransportMixtureProposal>(Method::automatic) &&
              is_registered_as<kernels::RandomWalkProposal>(Method::gaussian) &&
              is_registered_as<kernels::ComponentwiseProposal>(Method::componentwise) &&
              is_registered_as<kernels::UserProposal>(Method::model));

std::span<const MethodInfo> get_methods() {
  static const auto methods = []<class... Kernels>(kernels::TypeList<Kernels...>) {
    return std::array{describe_method<Kernels>()...};
  }(kernels::Proposals{});
  return methods;
}

}  // namespace

const MethodInfo& get_method_info(Method method) {
  const auto index = static_cast<std::size_t>(method);
  if (index >= get_methods().size()) {
    throw InputError(std::format("proposal {} is not in this build, which has {}",
                                 std::to_underlying(method), join(get_method_names(), ", ")));
  }
  return get_methods()[index];
}

std::span<const std::string_view> get_method_names() {
  static const std::vector names(std::from_range,
                                 get_methods() | std::views::transform(&MethodInfo::name));
  return names;
}

Method parse_method(std::string_view name) {
  const auto names = get_method_names();
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw InputError(std::format("--proposal takes {}, not \"{}\"", join(names, "|"), name));
  return static_cast<Method>(found - names.begin());
}

std::vector<ProposalKind> list_proposal_kinds(const RunConfig& config) {
  // The diagonal walk evaluates the initial points, and is also the Gaussian walk of a fixed scale.
  std::vector kinds{kernels::proposal_kind<kernels::DiagonalRandomWalkProposal>};
  if (config.is_adaptive && get_method_info(config.method).searches_scale)
    kinds.push_back(kernels::proposal_kind<kernels::RandomWalkProposal>);
  if (config.method != Method::gaussian) kinds.push_back(static_cast<ProposalKind>(config.method));
  return kinds;
}

void serialize(const ArchiveWriter& archive, Proposal& proposal) {
  ProposalKind kind = proposal->get_kind();
  archive("kind", kind);
  proposal->write(archive);
}

void serialize(const ArchiveReader& archive, Proposal& proposal) {
  Method kind{};
  archive("kind", kind);
  proposal = get_method_info(kind).make_default_proposal();
  proposal->read(archive);
}

void LevelAdaptation::serialize(const ArchiveWriter& archive) {
  archive("method", method);
  archive("history", history);
  adapter->write(archive);
}

void LevelAdaptation::serialize(const ArchiveReader& archive) {
  archive("method", method);
  archive("history", history);
  adapter = get_method_info(method).make_adapter();
  adapter->read(archive);
}

}  // namespace hastings
