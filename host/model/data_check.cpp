#include "host/model/data_check.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <hastings/error.hpp>
#include <limits>
#include <random>
#include <ranges>
#include <utility>

#include "host/model/density_signature.hpp"
#include "host/model/point_inspector.hpp"
#include "host/support/format.hpp"

namespace hastings {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// The inputs of a `DataInspector`, in a base class so that they are initialised first.
struct DataInspectorInputs {
  DataInspectorInputs(const Layout& layout, const Data& data)
      : point{std::vector<double>(layout.dimension),
              std::vector<double>(layout.accumulator_count),
              {},
              {}},
        views(1) {
    for (const std::string& name : layout.data_names)
      views.push_back(make_data_view(data, name.c_str(), false));
  }

  InspectedPoint point;
  std::vector<kernels::DataView<double>> views;
};

/// Returns the least `count` in [1, `max_count`] for which `is_finite(count)` is false, given that
/// it is true at 0 and false at `max_count`.
std::size_t bisect_count(std::size_t max_count, const auto& is_finite) {
  const auto counts = std::views::iota(1UZ, max_count);
  return 1 + (std::ranges::partition_point(counts, is_finite) - counts.begin());
}

/// Attributes a non-finite log density to a suspect, by replacing suspects with harmless values.
/// A suspect in the unused arm of a `select`, or in one arm of a mixture, is therefore no error.
class DataInspector final : private DataInspectorInputs, public PointInspector {
 public:
  DataInspector(const kernels::HostCode& code, const Layout& layout, const Data& data)
      : DataInspectorInputs(layout, data), PointInspector(code, layout, data, views, point) {}

  /// Avoids the origin, where a shape of exactly 1 would hide an observation of 0.
  void draw_point(double radius) {
    for (double& coordinate : point.coordinates) coordinate = radius * draw_signed_uniform(rng_);
  }

  /// Evaluates the model with the log density of every violation after the first `kept_count`
  /// replaced by 0.
  bool is_density_finite(std::size_t kept_count = unlimited) {
    kept_violation_count_ = kept_count;
    violation_count_ = 0;
    try {
      const auto [prior, likelihood] = evaluate_density();
      return std::isfinite(prior + likelihood);
    } catch (const InspectionError&) {
      return false;
    }
  }

  /// Returns the error that explains the last `is_density_finite`, or an empty string.
  std::string explain_density() {
    const std::size_t violation_count = violation_count_;
    if (!is_density_finite(0))
      return explain_by_elements(views, [](double value) { return !std::isfinite(value); });
    const std::size_t count =
        bisect_count(violation_count, [&](std::size_t kept) { return is_density_finite(kept); });
    locates_errors = true;
    is_density_finite(count);
    locates_errors = false;
    return std::move(violation_message_);
  }

  /// Returns the error for a 0, such as an exposure, without which the log density is finite at
  /// this point; or an empty string.
  std::string explain_by_zeros() {
    for (kernels::DataView<double>& view : views) {
      std::string message =
          explain_by_elements({&view, 1}, [](double value) { return value == 0; });
      if (!message.empty()) return message;
    }
    return {};
  }

 private:
  /// Replaces the elements of `arrays` that satisfy `is_suspect` by 1.
  std::string explain_by_elements(std::span<kernels::DataView<double>> arrays,
                                  bool (*is_suspect)(double)) {
    struct Element {
      const double* original;
      double* copy;
    };
    const std::vector original_views = views;
    std::vector<std::vector<double>> copies;
    std::vector<Element> elements;
    for (kernels::DataView<double>& view : arrays) {
      const std::span originals(view.exact, view.size);
      if (std::ranges::none_of(originals, is_suspect)) continue;
      view.values = view.exact = copies.emplace_back(std::from_range, originals).data();
      for (auto [original, copy] : std::views::zip(originals, copies.back())) {
        if (is_suspect(original)) elements.push_back({&original, &copy});
      }
    }
    const auto is_finite_with = [&](std::size_t kept_count) {
      for (std::size_t i = 0; i < elements.size(); ++i)
        *elements[i].copy = i < kept_count ? *elements[i].original : 1;
      return is_density_finite(0);
    };
    std::string message;
    if (!elements.empty() && is_finite_with(0)) {
      message = std::format(
          "the data {} makes the log density infinite or NaN; correct or remove that row",
          describe_element(elements[bisect_count(elements.size(), is_finite_with) - 1].original));
    }
    std::ranges::copy(original_views, views.begin());
    return message;
  }

  /// Returns the data element that `argument` is a copy of, or null.
  [[nodiscard]] const double* find_source(const math::DensityArgument& argument) const {
    if (argument.source != nullptr) return argument.source;
    const double* last_read = check_state->last_read;
    return last_read != nullptr && *last_read == argument.value ? last_read : nullptr;
  }

  double handle_invalid_density(const char* signature, const math::DensityArgument* arguments,
                                double log_density) override {
    // Off the lanes path, a value of a built-in type may depend on a parameter.
    const auto violation =
        find_violation(signature, arguments, [&](const math::DensityArgument& argument) {
          return argument.is_uniform &&
                 (code_.path == kernels::Path::lanes || find_source(argument) != nullptr ||
                  (code_.path == kernels::Path::scalar && argument.is_data));
        });
    if (!violation) return log_density;
    if (++violation_count_ > kept_violation_count_) return 0;
    if (locates_errors && violation_count_ == kept_violation_count_)
      violation_message_ = describe_violation(*violation, arguments[0]);
    return std::isfinite(log_density) ? undefined : log_density;
  }

  [[nodiscard]] std::string describe_argument(const math::DensityArgument& argument) const {
    const std::string element = describe_element(find_source(argument));
    return element.empty() ? format_number(argument.value) : element;
  }

  [[nodiscard]] std::string describe_violation(const ConstraintViolation& violation,
                                               const math::DensityArgument& first) const {
    const bool has_source = find_source(violation.argument) != nullptr ||
                            (violation.is_relative && find_source(first) != nullptr);
    return std::format(
        "{}the argument `{}` of {} is {}, but must be {}{}{}. Correct the data, or use a "
        "distribution that allows it",
        find_location(), violation.argument_name, violation.distribution,
        describe_argument(violation.argument), violation.requirement,
        violation.is_relative ? ", " + describe_argument(first) : "",
        has_source ? "" : describe_last_read());
  }

  std::mt19937_64 rng_;  ///< The seed is fixed, because the outcome must be reproducible.
  std::size_t kept_violation_count_ = unlimited;
  std::size_t violation_count_ = 0;
  std::string violation_message_;
};

}  // namespace

void check_data(const kernels::HostCode& code, const Layout& layout, const Data& data) {
  constexpr int point_count = 64;
  constexpr double radius_step = 0.25;
  if (layout.data_names.empty()) return;
  DataInspector inspector(code, layout, data);
  std::string message;
  for (int i = 1; i <= point_count; ++i) {
    inspector.draw_point(i * radius_step);
    if (inspector.is_density_finite()) return;
    if (message.empty()) message = inspector.explain_density();
  }
  if (!message.empty()) throw InputError(message);

  // A 0 is usually valid, so the same one must be the cause at every further point.
  constexpr int confirmation_count = 16;
  for (int i = 0; i < confirmation_count; ++i) {
    inspector.draw_point(1);
    const std::string previous = std::exchange(message, inspector.explain_by_zeros());
    if (message.empty() || (i > 0 && message != previous) || inspector.is_density_finite()) return;
  }
  throw InputError(message);
}

double count_operations(const kernels::HostCode& code, const Layout& layout, const Data& data) {
  // A model that branches may return early outside its support.
  const int point_count = code.path == kernels::Path::lanes ? 1 : 8;
  DataInspector inspector(code, layout, data);
  double operation_count = 0;
  for (int i = 0; i < point_count; ++i) {
    inspector.draw_point(1);
    const bool is_finite = inspector.is_density_finite();
    operation_count = std::max(operation_count, inspector.get_operation_count());
    if (is_finite) break;
  }
  return operation_count;
}

}  // namespace hastings
