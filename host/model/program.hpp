// The interface of a compiled model, whether it was linked in or compiled from a file.
#pragma once

#include <hastings/kernels/chain_state.hpp>
#include <hastings/kernels/cpu/host_code.hpp>
#include <hastings/options.hpp>

#include <filesystem>
#include <optional>
#include <string>

namespace hastings {

struct Layout;
class BoundData;

struct KernelRequest {
  kernels::ProposalKind proposal_kind;
  Precision precision;
  int architecture;
  const Layout& layout;
  /// The data whose small extents may become compile-time constants; null if populations have
  /// different data.
  const BoundData* shared_data;
};

/// Either a function that was linked in, or a cubin and the name of its kernel.
struct DeviceKernel {
  const void* function = nullptr;
  std::filesystem::path cubin{};
  std::string name{};
  bool in_registers = false;
  std::optional<int> register_count{};
  std::optional<int> local_bytes{};
};

/// Safe to call from several threads.
class Program {
 public:
  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  virtual ~Program() = default;

  virtual const kernels::HostCode& get_host_code(Precision precision) = 0;
  /// Throws DeviceError, with the reason, if the model cannot run on a GPU.
  virtual DeviceKernel get_device_kernel(const KernelRequest& request) = 0;

  /// Returns a value that changes with the model, and that stored runs record. Call `get_host_code`
  /// first.
  [[nodiscard]] virtual std::string get_fingerprint() const = 0;
  [[nodiscard]] virtual std::filesystem::path get_source_file() const { return {}; }
  /// Returns why the model runs without SIMD and how to fix that, or an empty string. Call
  /// `get_host_code` first.
  [[nodiscard]] virtual std::string get_performance_advice() const { return {}; }
  /// Returns an estimate of the size of one chain's local variables, or 0 if it is unknown. Call
  /// `get_host_code` first.
  [[nodiscard]] virtual std::size_t get_local_bytes() const { return 0; }
  /// Returns the dimension that the code was compiled for, or 0 if it supports any.
  [[nodiscard]] virtual int get_fixed_dimension() const { return 0; }
};

}  // namespace hastings
