// A compile-time list of types that needs no standard library, which NVRTC lacks.
#pragma once

#include <hastings/math/qualifiers.hpp>

namespace hastings::kernels {

template <int index, class First, class... Rest>
struct TypeAt : TypeAt<index - 1, Rest...> {};
template <class First, class... Rest>
struct TypeAt<0, First, Rest...> {
  using Type = First;
};

template <class... Types>
struct TypeList {
  static constexpr int size = sizeof...(Types);

  template <int index>
  using At = typename TypeAt<index, Types...>::Type;

  template <class Last>
  using Append = TypeList<Types..., Last>;

  template <math::OneOf<Types...> Type>
  static constexpr int index_of = [] {
    int index = 0;
    static_cast<void>(((math::is_same_v<Type, Types> || (++index, false)) || ...));
    return index;
  }();
};

}  // namespace hastings::kernels
