#include "host/model/bound_data.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <format>
#include <functional>
#include <hastings/error.hpp>
#include <hastings/math/gamma.hpp>
#include <limits>
#include <ranges>

namespace hastings {
namespace {

/// The element of an empty array, which needs one because an out-of-range index reads element 0.
constexpr double placeholder = 0;

constexpr std::size_t max_array_size = std::numeric_limits<int>::max() / 2;

}  // namespace

kernels::DataView<double> make_data_view(const Data& data, const char* name, bool is_scalar) {
  const Array& array = data.array(name);
  const std::size_t size = array.values.size();
  if (is_scalar && size != 1) {
    throw InputError(std::format(
        "the model reads {0} as one number, but the data contains {1}; use m.data(\"{0}\")", name,
        size));
  }
  if (size > max_array_size) {
    throw InputError(
        std::format("{} has {} elements; an array must have fewer than 2^30", name, size));
  }
  const double* values = size == 0 ? &placeholder : array.values.data();
  const int row_count = array.shape.empty() ? 1 : static_cast<int>(array.shape.front());
  const int column_count = static_cast<int>(
      std::ranges::fold_left(array.shape | std::views::drop(1), 1UZ, std::multiplies()));
  return {values, values, nullptr, nullptr, static_cast<int>(size), row_count, column_count};
}

BoundData::BoundData(Data data, const Layout& layout, bool is_single_precision,
                     const BoundData* shared_data)
    : data_(std::move(data)) {
  static std::atomic<u64> last_id;
  id_ = ++last_id;
  const auto add_views = [&](const kernels::DataView<double>& exact) {
    add_view<double>(exact, shared_data);
    if (is_single_precision) add_view<float>(exact, shared_data);
  };
  add_views({&placeholder, &placeholder});
  for (const std::string& name : layout.data_names)
    add_views(make_data_view(data_, name.c_str(), false));
}

template <class T>
void BoundData::add_view(const kernels::DataView<double>& exact, const BoundData* shared_data) {
  auto& converted = std::get<ConvertedArrays<T>>(converted_);
  // Empty arrays of different shapes all point to `placeholder`, so they cannot be compared by
  // address.
  if (shared_data != nullptr && exact.size > 0) {
    const kernels::DataView<T>& shared_view = shared_data->get_views<T>()[converted.views.size()];
    if (shared_view.exact == exact.exact) {
      converted.views.push_back(shared_view);
      return;
    }
  }
  const std::span<const double> values(exact.exact, std::max(exact.size, 1));
  const auto make_table = [&](auto function) {
    std::vector<T>& table = converted.tables.emplace_back(values.size());
    std::ranges::transform(values, table.begin(),
                           [&](double value) { return static_cast<T>(function(value)); });
    return table.data();
  };
  const auto is_vector_of = [&](auto predicate) {
    return exact.column_count == 1 && std::ranges::all_of(values, predicate);
  };

  kernels::DataView<T> view{nullptr,    exact.exact,     nullptr,           nullptr,
                            exact.size, exact.row_count, exact.column_count};
  if constexpr (std::is_same_v<T, double>) {
    view.values = exact.exact;
  } else {
    view.values = make_table([](double value) { return value; });
  }
  if (is_vector_of([](double value) { return value > 0; })) {
    view.logs = make_table([](double value) { return std::log(value); });
  }
  if (is_vector_of([](double value) { return value >= 0 && value == std::floor(value); })) {
    view.log_factorials = make_table([](double value) { return math::pure_lgamma(value + 1); });
  }
  converted.views.push_back(view);
}

}  // namespace hastings
