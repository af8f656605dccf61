// `--proposal model`: the model's own proposal, which has nothing to adapt.
#include "host/adaptation/make_method.hpp"

namespace hastings {
namespace {

struct UserDefined {
  using Kernel = kernels::UserProposal;

  template <class T>
  Kernel::Parameters<T> stage(StagingArea& /*area*/) const {
    return {};
  }

  void serialize(auto& /*archive*/) {}
};

class UserDefinedAdapter : public ProposalAdapter {
 public:
  [[nodiscard]] Proposal make_initial_proposal(
      const RunConfig& /*config*/, int /*dimension*/,
      const std::vector<double>& /*periodic_centres*/) const override {
    return make_proposal(UserDefined{});
  }
};

}  // namespace

template <>
MethodInfo describe_method<kernels::UserProposal>() {
  return make_method<UserDefined, UserDefinedAdapter>({.name = "model", .is_adaptive = false});
}

}  // namespace hastings
