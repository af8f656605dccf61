#include "host/model/host_inspector.hpp"

#include <format>
#include <functional>
#include <utility>

#include "host/model/model_call.hpp"
#include "host/model/source_location.hpp"
#include "host/support/format.hpp"

namespace hastings {

template <class Function>
auto HostInspector::evaluate_guarded(const Function& function) {
  decltype(function()) result{};
  call_model(code_, [&] {
    if (setjmp(fault_target_) != 0) throw InspectionError{std::move(fault_message_)};
    result = function();
  });
  return result;
}

kernels::Density<double> HostInspector::evaluate_density() {
  return evaluate_guarded(
      [this] { return code_.inspection.inspect_density(code_.inspection.model, *this); });
}

double HostInspector::evaluate_proposal(int size, kernels::u64 step_index) {
  return evaluate_guarded([&] {
    return code_.inspection.inspect_proposal(code_.inspection.model, *this, size, step_index);
  });
}

std::string HostInspector::find_location() const {
  return locates_errors ? find_model_location(code_.inspection) : "";
}

std::string HostInspector::describe_element(const double* element) const {
  for (const std::string& name : data_names_) {
    const Array& array = data_.array(name);
    const double* first = array.values.data();
    if (std::less()(element, first) || !std::less()(element, first + array.values.size())) continue;
    const std::string value = format_number(*element);
    if (array.shape.empty()) return std::format("{} = {}", name, value);
    const std::size_t column_count = array.values.size() / array.shape.front();
    const std::size_t row = (element - first) / column_count;
    const std::string index = array.shape.size() == 1
                                  ? std::format("[{}]", row)
                                  : std::format("({}, {})", row, (element - first) % column_count);
    return std::format("{}{} = {} (row {})", name, index, value, row + 1);
  }
  return {};
}

std::string HostInspector::describe_last_read() const {
  const std::string element = describe_element(check_state->last_read);
  return element.empty() ? "" : "; the last data read is " + element;
}

std::string HostInspector::describe_fault(const math::Fault& fault) const {
  constexpr std::string_view index_advice =
      "Indices start at 0: check the loop's bounds, and subtract 1 from 1-based data";
  const std::string value = format_number(fault.value);
  const std::string last_read = describe_last_read();
  switch (fault.kind) {
    case math::Fault::local_index:
      return std::format("the index {} is outside a local array{}{}. {}", value,
                         fault.operand > 0 ? " of size " + format_number(fault.operand) : "",
                         last_read, index_advice);
    case math::Fault::local_overrun:
      return std::format("an index is past the end of a local array{}. {}", last_read,
                         index_advice);
    case math::Fault::fractional_index:
      return std::format(
          "the model indexes {} at {}, which is not an integer{}. Correct the data, or write "
          "int(x) to truncate",
          fault.name, value, last_read);
    case math::Fault::truncation:
      return std::format(
          "the real value {} is truncated to an integer{}. Declare the variable as double, as in "
          "`double sum = 0;`, or write int(x) to truncate",
          value, last_read);
    case math::Fault::division_by_zero:
      return std::format("the integer {} is divided by zero{}. Check the divisor and the data",
                         value, last_read);
    case math::Fault::inexact_division:
      return format_integer_division_error(
          std::format("{} / {}", value, format_number(fault.operand)));
  }
  std::unreachable();
}

void HostInspector::handle_index_error(const char* name, double i, int extent) {
  const double* last_read = check_state->last_read;
  throw InspectionError{
      std::format("{}the model indexes {} at {}, but its size is {} and indices start at 0; check "
                  "the loop's bounds and the length of the data{}",
                  find_location(), name, format_number(i), extent,
                  last_read != nullptr && *last_read == i ? describe_last_read() : "")};
}

void HostInspector::handle_fault(const math::Fault& fault) {
  fault_message_ = find_location() + describe_fault(fault);
  std::longjmp(fault_target_, 1);
}

std::string format_integer_division_error(std::string_view expression) {
  return std::format(
      "{} is an integer division, which discards the remainder, but its result is used as a real "
      "number. Make one operand real, as in 1.0 / n, or write int(a / b) to truncate",
      expression);
}

}  // namespace hastings
