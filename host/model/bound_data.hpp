// The data arrays that a model reads, converted for its kernels.
#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "host/model/layout.hpp"

namespace hastings {

/// Returns a view of the array `name`. Throws InputError if it is missing or too large, or if
/// `is_scalar` and its size is not 1.
kernels::DataView<double> make_data_view(const Data& data, const char* name, bool is_scalar);

class BoundData {
 public:
  /// Reuses the converted tables of the arrays that `data` shares with `shared_data`, which must
  /// outlive this object and have the same layout and precision.
  BoundData(Data data, const Layout& layout, bool is_single_precision,
            const BoundData* shared_data = nullptr);
  BoundData(const BoundData&) = delete;
  BoundData& operator=(const BoundData&) = delete;

  [[nodiscard]] const Data& get_data() const { return data_; }

  /// Indexed by `VariableBinding::first_index`. Empty for `float` unless `is_single_precision`.
  template <class T>
  [[nodiscard]] std::span<const kernels::DataView<T>> get_views() const {
    return std::get<ConvertedArrays<T>>(converted_).views;
  }

  /// Returns an identifier that, unlike an address, is never reused by another object.
  [[nodiscard]] u64 get_id() const { return id_; }

 private:
  template <class T>
  struct ConvertedArrays {
    std::vector<kernels::DataView<T>> views;
    std::vector<std::vector<T>> tables;
  };

  template <class T>
  void add_view(const kernels::DataView<double>& exact, const BoundData* shared_data);

  Data data_;
  std::tuple<ConvertedArrays<float>, ConvertedArrays<double>> converted_;
  u64 id_;
};

}  // namespace hastings
