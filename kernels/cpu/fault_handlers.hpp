// Defines the handlers of -fsanitize=bounds-strict,integer-divide-by-zero, in place of the
// sanitizer's run-time library, and adds a bounds check to operator[] of libstdc++'s containers.
// The inspection entry of a model file includes this before any other header.
#pragma once

#include <hastings/math/checks.hpp>

#if __has_include(<debug/assertions.h>)
#include <bits/c++config.h>
#include <debug/assertions.h>
#undef __glibcxx_requires_subscript
#define __glibcxx_requires_subscript(index)                                   \
  ((index) < this->size()                                                     \
       ? void()                                                               \
       : ::hastings::math::report_fault(::hastings::math::Fault::local_index, \
                                        static_cast<long>(index), this->size()))
#endif

namespace hastings::kernels {

/// The start of the sanitizer's description of a failed check.
struct SanitizerCheck {
  struct Type {
    unsigned short kind;
    unsigned short info;  ///< For an integer, 2 log2(bit count), plus 1 if it is signed.
  };

  /// Decodes an integer of type `types[type_index]`, which the sanitizer passes as a pointer.
  [[nodiscard]] double decode_integer(int type_index, void* operand) const {
    constexpr int int32_info = 11;
    const auto bits = reinterpret_cast<long>(operand);
    return types[type_index]->info == int32_info ? static_cast<int>(bits) : bits;
  }

  const char* file;
  unsigned line;
  unsigned column;
  const Type* types[2];
};

// NOLINTBEGIN(misc-definitions-in-headers)
extern "C" void __ubsan_handle_out_of_bounds_abort(void* check, void* index) {
  math::report_fault(math::Fault::local_index,
                     static_cast<const SanitizerCheck*>(check)->decode_integer(1, index));
}

extern "C" void __ubsan_handle_divrem_overflow_abort(void* check, void* dividend,
                                                     void* /*divisor*/) {
  math::report_fault(math::Fault::division_by_zero,
                     static_cast<const SanitizerCheck*>(check)->decode_integer(0, dividend));
}
// NOLINTEND(misc-definitions-in-headers)

}  // namespace hastings::kernels
