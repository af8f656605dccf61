// A model file, compiled lazily for each precision and kernel.
#include <dlfcn.h>

#include <algorithm>
#include <charconv>
#include <format>
#include <hastings/sampler.hpp>
#include <map>
#include <mutex>

#include "host/compile/cache.hpp"
#include "host/compile/cuda_source.hpp"
#include "host/compile/gpu_compiler.hpp"
#include "host/compile/host_compiler.hpp"
#include "host/support/atomic_file.hpp"
#include "host/support/hash.hpp"

namespace hastings {
namespace {

/// Parses the integer before the last `unit` in `log`, as in ptxas's "Used 32 registers".
std::optional<int> parse_count_before(std::string_view log, std::string_view unit) {
  const std::size_t end = log.rfind(unit);
  if (end == std::string_view::npos) return std::nullopt;
  int count = 0;
  std::from_chars(&log[log.rfind(' ', end - 1) + 1], &log[end], count);
  return count;
}

/// Loads the library `file`, whose entry function fills its part of `code`.
void call_entry(const std::filesystem::path& file, kernels::HostCode& code) {
  // The library is never unloaded, because an exception that the model throws may outlive the
  // program object.
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw SystemError(
        std::format("cannot load the compiled model: {}; if the cache directory does not allow "
                    "execution, set HASTINGS_CACHE to another",
                    dlerror()));
  }
  reinterpret_cast<void (*)(kernels::HostCode*)>(dlsym(library, host_entry_name))(&code);
}

/// Throws DeviceError if `local_bytes` exceeds the limit on the local memory of a GPU thread.
void check_local_memory(std::size_t local_bytes) {
  constexpr std::size_t max_local_bytes = std::size_t{512} << 10;
  if (local_bytes <= max_local_bytes) return;
  throw DeviceError(std::format(
      "the model's local arrays take {} KiB per chain, and the limit on a GPU is {} KiB",
      local_bytes >> 10, max_local_bytes >> 10));
}

class FileProgram : public Program {
 public:
  explicit FileProgram(std::filesystem::path file) : file_(std::move(file)) {}

  const kernels::HostCode& get_host_code(Precision precision) override {
    return load_model(precision).code;
  }

  DeviceKernel get_device_kernel(const KernelRequest& request) override {
    const LoadedModel& host = load_model(request.precision);
    if (host.code.path == kernels::Path::plain) {
      throw DeviceError(
          std::format("{} treats a parameter as a plain double, which only the CPU can run",
                      host.object.simd_blocker_location));
    }
    check_local_memory(host.object.local_bytes / (request.precision == Precision::f32 ? 2 : 1));
    const CudaSource source =
        generate_cuda_source(request, host.code.path, /*may_limit_registers=*/true);
    const std::string key = compute_hash(std::format(
        "{} {} {} {} {} {}", source.text, file_.string(), host.object.fingerprint,
        request.architecture, get_gpu_compiler_identity(), get_embedded_headers_hash()));
    // `key` hashes the sources that the host compiler read, but the GPU compiler reads the files
    // again.
    const auto check_sources_unchanged = [&] {
      if (host.object.is_current()) return;
      throw ModelError(std::format("the model {} has changed since it was loaded; run it again",
                                   file_.string()));
    };
    const auto directory =
        get_cached_directory("kernel-" + key, [&](const std::filesystem::path& temporary) {
          const auto compile_source = [&](const CudaSource& variant) {
            write_file_atomically(temporary / "kernel.cu", variant.text);
            return compile_for_gpu(temporary / "kernel.cu", file_, request.architecture,
                                   request.precision);
          };
          check_sources_unchanged();
          Cubin cubin = compile_source(source);
          if (source.is_register_limited && cubin.has_spills()) {
            cubin = compile_source(
                generate_cuda_source(request, host.code.path, /*may_limit_registers=*/false));
          }
          check_sources_unchanged();
          write_file_atomically(temporary / "kernel.cubin", cubin.code);
          write_file_atomically(temporary / "log", cubin.log);
        });
    const std::string log = read_file(directory / "log").value_or("");
    const std::string_view kernel_log = std::string_view(log).substr(
        std::min(log.size(), log.find("Function properties for " + source.kernel_name)));
    const std::string_view resource_usage =
        kernel_log.substr(0, kernel_log.find('\n', kernel_log.find(" registers")));
    return {nullptr,
            directory / "kernel.cubin",
            source.kernel_name,
            source.in_registers,
            parse_count_before(resource_usage, " registers"),
            parse_count_before(resource_usage, " bytes stack frame")};
  }

  [[nodiscard]] std::string get_fingerprint() const override {
    return get_any_loaded_model().object.fingerprint;
  }
  [[nodiscard]] std::filesystem::path get_source_file() const override { return file_; }

  [[nodiscard]] std::size_t get_local_bytes() const override {
    return get_any_loaded_model().object.local_bytes;
  }

  [[nodiscard]] std::string get_performance_advice() const override {
    const LoadedModel& host = get_any_loaded_model();
    if (host.code.path == kernels::Path::lanes) return {};
    const bool is_scalar = host.code.path == kernels::Path::scalar;
    return std::format(
        "{} {}, so the CPU runs this model without SIMD; for the fast path, {}",
        host.object.simd_blocker_location,
        is_scalar ? "branches on a parameter" : "treats a parameter as a plain double",
        is_scalar ? "write select(condition, a, b) in place of `if` and `?:`"
                  : "write auto or real<decltype(m)> for double, and log for std::log");
  }

 private:
  struct LoadedModel {
    HostObject object;
    kernels::HostCode code;
  };

  const LoadedModel& load_model(Precision precision) {
    const std::lock_guard lock(mutex_);
    if (const auto found = loaded_models_.find(precision); found != loaded_models_.end())
      return found->second;
    LoadedModel model{compile_for_host(file_, precision), {}};
    call_entry(model.object.library, model.code);
    call_entry(model.object.inspection_library, model.code);
    model.code.inspection.has_line_table = true;
    model.code.needs_large_stack = model.object.needs_large_stack;
    return loaded_models_.emplace(precision, std::move(model)).first->second;
  }

  const LoadedModel& get_any_loaded_model() const {
    const std::lock_guard lock(mutex_);
    return loaded_models_.begin()->second;
  }

  std::filesystem::path file_;
  mutable std::mutex mutex_;
  std::map<Precision, LoadedModel> loaded_models_;
};

}  // namespace

Model Model::from_file(const std::filesystem::path& file) {
  const std::optional<std::string> text = read_file(file);
  if (!text)
    throw InputError(std::format(
        "cannot read the model file {}; check its name and its permissions", file.string()));
  const std::string extension = file.extension();
  if (extension == ".json" || extension == ".csv" || extension == ".tsv" || extension == ".stan") {
    throw InputError(
        std::format("{} is not a model: a model is a C++ file that defines `void model(auto& m)`, "
                    "and data goes after --data",
                    file.string()));
  }
  return Model(std::make_shared<FileProgram>(std::filesystem::canonical(file)));
}

}  // namespace hastings
