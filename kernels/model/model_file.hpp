// Turns the free functions of a model file, which must be included first, into a model type.
#pragma once

#include <hastings/kernels/model/user_proposal.hpp>

namespace hastings::kernels {

struct NotDefined {};

// A qualified call such as ::propose finds these only if the file declares nothing by that name.
namespace defaults {
template <class... Arguments>
HASTINGS_FN NotDefined model(const Arguments&...);
template <class... Arguments>
HASTINGS_FN NotDefined propose(const Arguments&...);
template <class... Arguments>
HASTINGS_FN NotDefined proposal_lpdf(const Arguments&...);
inline constexpr bool symmetric_proposal = false;
inline constexpr bool verify_proposal = true;
}  // namespace defaults
}  // namespace hastings::kernels

using namespace hastings::kernels::defaults;

namespace hastings::kernels {

struct FileWithoutProposal {
  template <class M>
  HASTINGS_INLINE void operator()(M& m) const {
    static_assert(!math::is_same_v<decltype(::model(m)), NotDefined>,
                  "the file must define `void model(auto& m)`, outside any namespace");
    ::model(m);
  }
};

struct FileWithProposal : FileWithoutProposal {
  static constexpr bool symmetric_proposal = ::symmetric_proposal;
  static constexpr bool verify_proposal = ::verify_proposal;

  template <class P, class SequentialRng>
  HASTINGS_INLINE void propose(P& to, const P& from, SequentialRng& generator) const {
    ::propose(to, from, generator);
  }

  template <class P>
    requires(!requires(const P& point) {
      { ::proposal_lpdf(point, point) } -> math::OneOf<NotDefined>;
    })
  [[nodiscard]] HASTINGS_INLINE auto proposal_lpdf(const P& to, const P& from) const {
    return ::proposal_lpdf(to, from);
  }
};

template <class P>
concept FileLacksProposal = requires(P& point, SequentialRng<math::Scalar<double>>& generator) {
  { ::propose(point, point, generator) } -> math::OneOf<NotDefined>;
};

using ProbePoint =
    ProposalPoint<BoundPolicy<math::Scalar<double>, double, BindingTable,
                              StridedSpan<math::Scalar<double>>, Path::scalar, true, false>>;
using FileModel =
    math::Conditional<FileLacksProposal<ProbePoint>, FileWithoutProposal, FileWithProposal>::Type;

}  // namespace hastings::kernels
