// Replaces every source that needs the CUDA toolkit, in a build without one.
#include "host/backends/engine.hpp"
#include "host/compile/gpu_compiler.hpp"
#include "host/sampler/finite/finite_model.hpp"

namespace hastings {

constexpr const char* no_toolkit_message =
    "this build of Hastings has no CUDA; build it again with a CUDA toolkit installed";

std::unique_ptr<Engine> make_cuda_engine(const EngineSetup& /*setup*/) {
  throw DeviceError(no_toolkit_message);
}

std::vector<Device> list_cuda_devices() { return {{Backend::cuda, no_toolkit_message, false}}; }

std::string get_gpu_compiler_identity() { throw DeviceError(no_toolkit_message); }

Cubin compile_for_gpu(const std::filesystem::path& /*source*/,
                      const std::filesystem::path& /*model*/, int /*architecture*/,
                      Precision /*precision*/) {
  throw DeviceError(no_toolkit_message);
}

DeviceCode get_finite_device_code() { return {}; }

}  // namespace hastings
