// The base of the host's inspectors: runs a model's checked code, and describes its faults.
#pragma once

#include <csetjmp>
#include <hastings/data.hpp>
#include <hastings/kernels/cpu/host_code.hpp>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace hastings {

/// Thrown for an error of the model at the point being inspected.
struct InspectionError {
  std::string message;
};

/// Returns the error for the integer division `expression`, whose result is used as a real number.
std::string format_integer_division_error(std::string_view expression);

/// Returns a value in [-1, 1). Unlike a standard distribution's, it is the same in every library.
inline double draw_signed_uniform(std::mt19937_64& rng) {
  return static_cast<double>(rng() >> 11) * 0x1p-52 - 1;
}

class HostInspector : public kernels::Inspector {
 public:
  /// `data_names` lists the arrays of `data` that the model has read so far.
  HostInspector(const kernels::HostCode& code, const Data& data,
                const std::vector<std::string>& data_names)
      : code_(code), data_(data), data_names_(data_names) {}

  /// Evaluates the model at `x`. Throws InspectionError.
  kernels::Density<double> evaluate_density();
  /// Calls `InspectionFunctions::inspect_proposal`. Throws InspectionError.
  double evaluate_proposal(int size, kernels::u64 step_index);

  /// Returns the number of operations in this thread's last evaluation.
  [[nodiscard]] double get_operation_count() const {
    return static_cast<double>(check_state->operation_count);
  }

  /// Whether a message begins with the model's file and line. Finding them starts a process.
  bool locates_errors = false;

 protected:
  ~HostInspector() = default;

  /// Returns the model's "file:line: " if `locates_errors` and it is known.
  [[nodiscard]] std::string find_location() const;
  /// Returns text such as "y[2] = 1.5 (row 3)", or an empty string if `element` is not data.
  [[nodiscard]] std::string describe_element(const double* element) const;
  /// Returns text such as "; the last data read is y[2] = 1.5 (row 3)", or an empty string.
  [[nodiscard]] std::string describe_last_read() const;

  const kernels::HostCode& code_;
  const Data& data_;
  const std::vector<std::string>& data_names_;

 private:
  template <class Function>
  auto evaluate_guarded(const Function& function);
  [[nodiscard]] std::string describe_fault(const math::Fault& fault) const;

  void handle_index_error(const char* name, double i, int extent) final;
  [[noreturn]] void handle_fault(const math::Fault& fault) final;
  double handle_invalid_density(const char* /*signature*/,
                                const math::DensityArgument* /*arguments*/,
                                double log_density) override {
    return log_density;
  }

  std::jmp_buf fault_target_;
  std::string fault_message_;
};

}  // namespace hastings
