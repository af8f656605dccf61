// The arrays that a model indexes: its data, and its vectors of parameters.
#pragma once

#include <hastings/kernels/model/binding.hpp>
#include <hastings/math/domains.hpp>

namespace hastings::kernels {

/// True if an index depends on a parameter, and so may differ between lanes.
template <class Index>
concept Varying = math::Number<Index> && !math::Uniform<Index>;

/// Checks bounds. An out-of-range index is replaced by 0 and sets the log density to +infinity. The
/// chain then stays at that point, so the host can evaluate it again and report the error.
template <class Policy>
struct IndexGuard {
  using Real = typename Policy::Real;

  /// A model that cannot branch on a parameter uses the same uniform indices at every point. The
  /// host has already checked those, so the check is compiled out.
  [[nodiscard]] HASTINGS_INLINE int check_uniform_index(int i, int extent) const {
    if constexpr (Policy::can_branch) {
      if (i < 0 || i >= extent) {
        policy->handle_index_error(name, i, extent);
        *log_density += infinity;
        return 0;
      }
    }
    return i;
  }

  template <class Index>
  [[nodiscard]] HASTINGS_INLINE auto operator()(const Index& i, int extent) const {
    if constexpr (!Varying<Index>) {
      // If `Real` is double, only a data element is known not to depend on a parameter.
      constexpr bool is_data = math::Number<Real> || requires { i.source; };
      if constexpr (Policy::checks != math::Checks::none && !math::Integral<Index> && is_data) {
        [[maybe_unused]] const auto value = static_cast<double>(i);
        HASTINGS_ON_HOST(if (value != __builtin_floor(value)) {
          math::report_fault(math::Fault::fractional_index, value, 0, name);
        })
      }
      return check_uniform_index(static_cast<int>(i), extent);
    } else {
      const auto is_in_range = i >= 0 && i < extent;
      if constexpr (math::NonSimd<Index>) {
        if (!is_in_range) policy->handle_index_error(name, static_cast<double>(i), extent);
      }
      *log_density += select(is_in_range, 0, infinity);
      return Real(select(is_in_range, floor(i), 0));
    }
  }

  const Policy* policy;
  Real* log_density;  ///< The term of the log density that an index error sets to +infinity.
  const char* name;
};

/// An input iterator, for `for (auto value : array)` and the standard algorithms.
template <class Array, class Value>
struct IndexIterator {
  using value_type = Value;
  using difference_type = int;

  HASTINGS_INLINE Value operator*() const { return (*array)[index]; }
  HASTINGS_INLINE IndexIterator& operator++() {
    ++index;
    return *this;
  }
  HASTINGS_INLINE IndexIterator operator++(int) { return {array, index++}; }
  HASTINGS_INLINE bool operator==(const IndexIterator& other) const { return index == other.index; }

  const Array* array;
  int index;
};

template <class Policy>
class DataArray {
  using Real = typename Policy::Real;
  using T = typename Policy::Value;

 public:
  HASTINGS_INLINE DataArray(const DataView<T>& view, const IndexGuard<Policy>& guard)
      : view_(view), guard_(guard) {}

  [[nodiscard]] HASTINGS_INLINE int size() const { return view_.size; }
  [[nodiscard]] HASTINGS_INLINE int rows() const { return view_.row_count; }
  [[nodiscard]] HASTINGS_INLINE int cols() const { return view_.column_count; }
  [[nodiscard]] HASTINGS_INLINE auto begin() const {
    return IndexIterator<DataArray, decltype((*this)[0])>{this, 0};
  }
  [[nodiscard]] HASTINGS_INLINE auto end() const { return decltype(begin()){this, size()}; }

  /// A matrix is indexed in row-major order.
  template <math::Operand Index>
  HASTINGS_INLINE auto operator[](Index index) const {
    const auto i = guard_(index, size());
    if constexpr (Varying<Index>) {
      return gather(i, [&](int flat_index, int /*lane*/) { return get_offset(flat_index); });
    } else {
      auto datum = get_element(get_offset(i));
      if (view_.logs != nullptr) datum.log = view_.logs + i;
      if (view_.log_factorials != nullptr) datum.log_factorial = view_.log_factorials + i;
      return datum;
    }
  }

  template <math::Operand Row, math::Operand Col>
  HASTINGS_INLINE auto operator()(Row row, Col col) const {
    const auto i = guard_(row, rows());
    const auto j = guard_(col, cols());
    if constexpr (Varying<Row> || Varying<Col>) {
      T columns[Real::lanes];
      math::store(columns, Real(j));
      return gather(i, [&](int row_index, int lane) {
        return row_index * get_row_stride() + int(columns[lane]);
      });
    } else {
      return get_element(static_cast<long long>(i) * get_row_stride() + j);
    }
  }

  /// Returns a view of row `i` of a matrix.
  [[nodiscard]] HASTINGS_INLINE DataArray row(int i) const {
    const long long first =
        static_cast<long long>(guard_.check_uniform_index(i, rows())) * get_row_stride();
    return {{view_.values + first, view_.exact + first, nullptr, nullptr, cols(), cols(), 1},
            guard_};
  }

 private:
  [[nodiscard]] HASTINGS_INLINE int get_row_stride() const {
    return Policy::has_padded_rows ? get_padded_row_length(cols()) : cols();
  }
  [[nodiscard]] HASTINGS_INLINE int get_offset(int i) const {
    return !Policy::has_padded_rows || get_row_stride() == cols()
               ? i
               : i / cols() * get_row_stride() + i % cols();
  }
  [[nodiscard]] HASTINGS_INLINE auto get_element(long long offset) const {
    math::DataElement<T, Policy::checks> element(view_.values[offset], view_.exact[offset]);
    HASTINGS_ON_HOST(if constexpr (Policy::checks != math::Checks::none) {
      math::check_state.last_read = element.source = view_.exact + offset;
      // Arithmetic on doubles is not counted, so each read stands for a typical term.
      if constexpr (math::Builtin<Real>)
        math::check_state.operation_count += math::elementary_function_cost;
    })
    return element;
  }

  template <class GetOffset>
  HASTINGS_INLINE Real gather(const Real& index, const GetOffset& get_lane_offset) const {
    T values[Real::lanes];
    math::store(values, index);
    for (int lane = 0; lane < Real::lanes; ++lane) {
      values[lane] = view_.values[get_lane_offset(static_cast<int>(values[lane]), lane)];
    }
    return math::load<Real>(values);
  }

  DataView<T> view_;
  IndexGuard<Policy> guard_;
};

template <class Policy>
class ParameterArray {
  using Real = typename Policy::Real;
  using Storage = typename Policy::Storage;

 public:
  HASTINGS_INLINE ParameterArray(const Storage& storage, int first, int size,
                                 const IndexGuard<Policy>& guard)
      : storage_(storage), first_(first), size_(size), guard_(guard) {}

  [[nodiscard]] HASTINGS_INLINE int size() const { return size_; }
  [[nodiscard]] HASTINGS_INLINE IndexIterator<ParameterArray, Real> begin() const {
    return {this, 0};
  }
  [[nodiscard]] HASTINGS_INLINE IndexIterator<ParameterArray, Real> end() const {
    return {this, size_};
  }

  template <math::Operand Index>
  HASTINGS_INLINE Real operator[](Index index) const {
    const auto i = guard_(index, size_);
    if constexpr (Varying<Index>) {
      Real value = 0;
      HASTINGS_UNROLL
      for (int k = 0; k < size_; ++k) value = select(i == k, storage_[first_ + k], value);
      return value;
    } else {
      return storage_[first_ + i];
    }
  }

 private:
  Storage storage_;
  int first_;
  int size_;
  IndexGuard<Policy> guard_;
};

}  // namespace hastings::kernels
