// Binds the names in a model to parameters, data and reports. Binding is by name, not by call
// order, because compilers evaluate arguments in different orders and a call may be conditional.
#pragma once

#include <hastings/math/domain_kind.hpp>
#include <hastings/math/scalar.hpp>

namespace hastings::kernels {

using math::u32;
using math::u64;

/// How a model can be evaluated, from the fastest to the most permissive.
enum class Path {
  lanes,   ///< On SIMD lanes or a GPU.
  scalar,  ///< It branches on a parameter: one chain at a time, or a GPU.
  plain    ///< It treats parameters as `double`: one chain at a time, on the CPU only.
};

/// A name and its FNV-1a hash, which is computed at compile time for a literal.
struct Name {
  template <u64 n>
  HASTINGS_INLINE consteval Name(const char (&literal)[n])
      : text(literal), hash(compute_hash(literal)) {}
  template <u64 n>
  HASTINGS_INLINE Name(char (&buffer)[n]) : text(buffer), hash(compute_hash(buffer)) {}
  template <math::OneOf<char*, const char*> Pointer>
  HASTINGS_INLINE Name(const Pointer& pointer) : text(pointer), hash(compute_hash(pointer)) {}
  template <class String>
    requires requires(const String& s) { s.c_str(); }
  Name(const String& string) : Name(string.c_str()) {}

  static HASTINGS_INLINE constexpr u64 compute_hash(const char* characters) {
    constexpr u64 fnv_offset_basis = 0xcbf29ce484222325ULL;
    constexpr u64 fnv_prime = 0x100000001b3ULL;
    u64 value = fnv_offset_basis;
    for (; *characters != 0; ++characters) {
      value = (value ^ static_cast<unsigned char>(*characters)) * fnv_prime;
    }
    return value;
  }

  /// Data has a separate key space, because a parameter may have the same name as a column.
  [[nodiscard]] HASTINGS_INLINE constexpr u64 get_data_key() const { return ~hash; }

  const char* text;
  u64 hash;
};

/// The location of the values that a name refers to.
struct VariableBinding {
  u64 key = 0;
  int size = 0;
  /// A parameter's first coordinate, or the index of a data view.
  int first_index = 0;
  /// The quantity index of element 0 of a parameter or a report.
  int first_quantity = 0;
  /// For a periodic parameter, the quantity index of its first (cosine, sine) pair.
  int first_circular_quantity = 0;
};

/// One data array in the run's precision.
template <class T>
struct DataView {
  const T* values = nullptr;
  const double* exact = nullptr;      ///< The same values in f64.
  const T* logs = nullptr;            ///< Null unless it is a vector of positive numbers.
  const T* log_factorials = nullptr;  ///< Null unless it is a vector of counts.
  int size = 0;
  int row_count = 0;
  int column_count = 0;
};

/// A perfect hash table of bindings, so that one compiled model works with any data. find() does
/// not compare keys: for an unknown `key` it returns an arbitrary or empty binding.
struct BindingTable {
  static constexpr bool is_static = false;
  static constexpr int value_capacity = 0;

  [[nodiscard]] HASTINGS_INLINE VariableBinding find(u64 key) const {
    return bindings[(key * multiplier) >> shift];
  }
  template <class T>
  [[nodiscard]] HASTINGS_INLINE DataView<T> get_data_view(const DataView<T>* data_views,
                                                          int index) const {
    return data_views[index];
  }

  const VariableBinding* bindings = nullptr;
  u64 multiplier = 0;
  int shift = 0;
  int dimension = 0;        ///< Coordinates in a chain's state.
  int parameter_count = 0;  ///< Elements of all parameters, in constrained space.
  int accumulator_count = 0;
  /// True if the state holds constrained values, as a user-defined proposal requires.
  bool is_constrained_space = false;
};

/// Static layouts pad the rows of a matrix, so that a GPU can load them 16 bytes at a time.
HASTINGS_INLINE constexpr int get_padded_row_length(int column_count) {
  return column_count > 4 ? (column_count + 3) / 4 * 4 : column_count;
}

/// A log density in two parts, of which tempering scales only the likelihood.
template <class Real>
struct Density {
  Real prior;  ///< Includes the log Jacobians.
  Real likelihood;
};

/// Returns prior + `beta` * likelihood. At `beta` = 0 the likelihood is ignored, even if it is
/// -infinity.
template <class Real, class T>
HASTINGS_INLINE Real compute_tempered_log_density(const Density<Real>& density, T beta) {
  return density.prior + beta * select(Real(beta) == 0, 0, density.likelihood);
}

/// A view of one value per coordinate. `fixed_size` is nonzero if the values are in registers.
template <class Real, class T = math::ValueOf<Real>, int fixed_size = 0>
struct StridedSpan {
  [[nodiscard]] HASTINGS_INLINE int size() const { return fixed_size > 0 ? fixed_size : length; }
  HASTINGS_INLINE Real operator[](int i) const { return math::load<Real>(data + i * stride); }
  HASTINGS_INLINE void set(int i, const Real& value) const {
    math::store(data + i * stride, value);
  }

  T* data;
  long long stride;
  int length;
};

}  // namespace hastings::kernels
