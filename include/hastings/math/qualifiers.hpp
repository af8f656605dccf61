// Defines the function qualifiers and type traits that let one source compile under g++, nvcc and
// NVRTC.
#pragma once

#ifdef __CUDACC__
/// Marks a model, or a function that it calls, as code for both the host and the GPU.
#define HASTINGS_FN __host__ __device__ inline
#define HASTINGS_INLINE __host__ __device__ __forceinline__
#define HASTINGS_OUT_OF_LINE static __host__ __device__ __noinline__
#define HASTINGS_OUT_OF_LINE_ON_HOST HASTINGS_INLINE
#else
#define HASTINGS_FN inline
// Inlining is forced, so that the linker cannot merge copies built for different instruction sets.
#define HASTINGS_INLINE inline __attribute__((always_inline))
/// Marks a rarely called function that depends only on its arguments. Internal linkage keeps the
/// linker from merging copies built for different instruction sets.
#define HASTINGS_OUT_OF_LINE static __attribute__((noinline, const, cold))
/// Acts as HASTINGS_OUT_OF_LINE on the host, and inlines in device code so that literals fold.
#define HASTINGS_OUT_OF_LINE_ON_HOST HASTINGS_OUT_OF_LINE
#endif

// nvcc would instantiate the SIMD types in device code too, so its host code uses scalars.
#ifdef __CUDACC__
#define HASTINGS_NO_LANES
#endif

#ifdef __CUDA_ARCH__
// A GPU keeps an array in registers only if every index is a constant.
#define HASTINGS_UNROLL _Pragma("unroll")
// Partial unrolling of a short loop only lengthens compilation.
#define HASTINGS_NO_UNROLL _Pragma("unroll 1")
// Device code can use a constant object only if the device has a copy.
#define HASTINGS_CONSTANT __device__ constexpr
#else
#define HASTINGS_UNROLL
#define HASTINGS_NO_UNROLL
#define HASTINGS_CONSTANT constexpr
#endif

namespace hastings::math {

// NVRTC has no <cstdint> or <type_traits>, and libcu++'s would double the time to compile a model.
using u32 = unsigned int;
using u64 = unsigned long long;

template <class A, class B>
inline constexpr bool is_same_v = false;
template <class A>
inline constexpr bool is_same_v<A, A> = true;

template <bool condition, class A, class B>
struct Conditional {
  using Type = A;
};
template <class A, class B>
struct Conditional<false, A, B> {
  using Type = B;
};

template <class T>
struct RemoveCvref {
  using Type = T;
};
template <class T>
struct RemoveCvref<const T> : RemoveCvref<T> {};
template <class T>
struct RemoveCvref<T&> : RemoveCvref<T> {};

template <class T, class... Candidates>
concept OneOf = (is_same_v<T, Candidates> || ...);
template <class T>
concept Integral = OneOf<T, bool, char, signed char, unsigned char, short, unsigned short, int,
                         unsigned, long, unsigned long, long long, unsigned long long>;
template <class T>
concept Builtin = Integral<T> || OneOf<T, float, double>;

}  // namespace hastings::math
