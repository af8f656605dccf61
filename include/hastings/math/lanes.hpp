// Defines the number type that holds one chain per SIMD lane.
#pragma once

#include <hastings/math/registers.hpp>
#include <hastings/math/scalar.hpp>

#include <cstdint>

namespace hastings::math {

// Operations expand the register indices `I` instead of looping, so the registers need no memory
// address. No template argument is an xsimd type, because argument-dependent lookup would then find
// xsimd's functions from a model.
template <class T, int width, int... I>
struct Pack;

template <class T, int register_count>
struct PackOf;
template <class T>
struct PackOf<T, 1> {
  using Type = Pack<T, RegisterOf<T>::size, 0>;
};
template <class T>
struct PackOf<T, 2> {
  using Type = Pack<T, RegisterOf<T>::size, 0, 1>;
};
template <class T>
struct PackOf<T, 4> {
  using Type = Pack<T, RegisterOf<T>::size, 0, 1, 2, 3>;
};

/// A pack of four registers of `T`. A likelihood loop is latency-bound, and four independent
/// dependency chains hide that latency.
template <class T>
using Lanes = typename PackOf<T, 4>::Type;

/// The per-lane result of comparing two packs.
template <class T, int width, int... I>
struct Mask : NumberBase {
  using Real = Pack<T, width, I...>;
  using BatchMask = typename RegisterOf<T>::batch_bool_type;

  HASTINGS_INLINE explicit Mask(decltype(void(I), BatchMask())... masks) : registers{masks...} {}
  template <class Bool>
    requires is_same_v<Bool, bool>
  HASTINGS_INLINE Mask(Bool value) : Mask(Real(value) != Real(0)) {}

  friend HASTINGS_INLINE Mask operator&&(const Mask& a, const Mask& b) {
    return Mask(a.registers[I] & b.registers[I]...);
  }
  friend HASTINGS_INLINE Mask operator||(const Mask& a, const Mask& b) {
    return Mask(a.registers[I] | b.registers[I]...);
  }
  friend HASTINGS_INLINE Mask operator!(const Mask& a) { return Mask(~a.registers[I]...); }
  friend HASTINGS_INLINE bool any(const Mask& a) { return xsimd::any((a.registers[I] | ...)); }
  friend HASTINGS_INLINE Real select(const Mask& condition, const Real& a, const Real& b) {
    return Real(xsimd::select(condition.registers[I], a.registers[I], b.registers[I])...);
  }

  BatchMask registers[sizeof...(I)];
};

template <class T, int register_width, int... I>
struct Pack : NumberBase {
  using Batch = RegisterOf<T>;
  static constexpr Rank rank = lanes_rank;
  static constexpr int width = register_width;
  static constexpr int lanes = width * sizeof...(I);
  using Value = T;
  using Result = Pack;
  /// The pack with the same number of lanes and the value type `U`.
  template <class U>
  using As = typename PackOf<U, lanes / RegisterOf<U>::size>::Type;

  HASTINGS_INLINE Pack() : Pack(0) {}
  template <Uniform A>
  HASTINGS_INLINE Pack(const A& a) : registers{(void(I), Batch(get_raw_value<Value>(a)))...} {}
  HASTINGS_INLINE explicit Pack(decltype(void(I), Batch())... batches) : registers{batches...} {}

  template <class U>
  static HASTINGS_INLINE Pack load(const U* source) {
    if constexpr (is_same_v<U, Value>) {
      return Pack(Batch::load_unaligned(source + I * width)...);
    } else {
      Value converted[lanes];
      convert_array<lanes>(source, converted);
      return load(converted);
    }
  }

  template <class U>
  HASTINGS_INLINE void store(U* destination) const {
    if constexpr (is_same_v<U, Value>) {
      (registers[I].store_unaligned(destination + I * width), ...);
    } else {
      Value values[lanes];
      store(values);
      convert_array<lanes>(values, destination);
    }
  }

  /// Reinterprets each lane as `U`, which must have the size of `T`.
  template <class U>
  [[nodiscard]] HASTINGS_INLINE As<U> bit_cast_to() const {
    return As<U>(__builtin_bit_cast(RegisterOf<U>, registers[I])...);
  }

  /// Applies `function` to each register and the corresponding register of each of `others`.
  template <class Function, class... Others>
  [[nodiscard]] HASTINGS_INLINE Pack map(Function function, const Others&... others) const {
    return Pack(apply_to_register<I>(function, others...)...);
  }

#define HASTINGS_PACK_OPERATOR(op, ReturnType)                                  \
  friend HASTINGS_INLINE ReturnType operator op(const Pack& a, const Pack& b) { \
    return ReturnType(a.registers[I] op b.registers[I]...);                     \
  }
  using MaskType = Mask<T, width, I...>;
  HASTINGS_PACK_OPERATOR(+, Pack)
  HASTINGS_PACK_OPERATOR(-, Pack)
  HASTINGS_PACK_OPERATOR(*, Pack)
  HASTINGS_PACK_OPERATOR(/, Pack)
  HASTINGS_PACK_OPERATOR(&, Pack)
  HASTINGS_PACK_OPERATOR(|, Pack)
  HASTINGS_PACK_OPERATOR(^, Pack)
  HASTINGS_PACK_OPERATOR(<, MaskType)
  HASTINGS_PACK_OPERATOR(<=, MaskType)
  HASTINGS_PACK_OPERATOR(>, MaskType)
  HASTINGS_PACK_OPERATOR(>=, MaskType)
  HASTINGS_PACK_OPERATOR(==, MaskType)
#undef HASTINGS_PACK_OPERATOR

  // xsimd's own != is false for NaN on some instruction sets.
  friend HASTINGS_INLINE MaskType operator!=(const Pack& a, const Pack& b) { return !(a == b); }
  friend HASTINGS_INLINE Pack lane_max(const Pack& a, const Pack& b) {
    return Pack(simd_max<T>(a.registers[I], b.registers[I])...);
  }
  friend HASTINGS_INLINE Pack lane_min(const Pack& a, const Pack& b) {
    return Pack(simd_min<T>(a.registers[I], b.registers[I])...);
  }
  friend HASTINGS_INLINE Pack operator-(const Pack& a) { return Pack(-a.registers[I]...); }
  friend HASTINGS_INLINE Pack operator<<(const Pack& a, int n) {
    return Pack(a.registers[I] << n...);
  }
  friend HASTINGS_INLINE Pack operator>>(const Pack& a, int n) {
    return Pack(a.registers[I] >> n...);
  }

  Batch registers[sizeof...(I)];

 private:
  template <int i, class Function, class... Others>
  [[nodiscard]] HASTINGS_INLINE Batch apply_to_register(Function function,
                                                        const Others&... others) const {
    return function(registers[i], others.registers[i]...);
  }
};

template <class A>
concept SimdPack = Operand<A> && Traits<A>::rank == lanes_rank;

// Code with many live values processes half a pack at a time: two registers per value fill the
// pipeline, and four would spill.
template <class T, int width>
HASTINGS_INLINE auto get_low_half(const Pack<T, width, 0, 1, 2, 3>& x) {
  return Pack<T, width, 0, 1>(x.registers[0], x.registers[1]);
}

template <class T, int width>
HASTINGS_INLINE auto get_high_half(const Pack<T, width, 0, 1, 2, 3>& x) {
  return Pack<T, width, 0, 1>(x.registers[2], x.registers[3]);
}

template <class T, int width>
HASTINGS_INLINE auto concatenate_halves(const Pack<T, width, 0, 1>& a,
                                        const Pack<T, width, 0, 1>& b) {
  return Pack<T, width, 0, 1, 2, 3>(a.registers[0], a.registers[1], b.registers[0], b.registers[1]);
}

}  // namespace hastings::math
