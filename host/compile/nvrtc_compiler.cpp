// Compiles with NVRTC, which is located and loaded only when a kernel must be compiled: cuRAND's
// headers may not be redistributed, and a program must start without the toolkit.
#include <dlfcn.h>
#include <nvrtc.h>

#include <array>
#include <format>
#include <hastings/error.hpp>
#include <memory>
#include <vector>

#include "host/compile/cache.hpp"
#include "host/compile/gpu_compiler.hpp"
#include "host/support/hash.hpp"
#include "host/support/process.hpp"

namespace hastings {
namespace {

namespace fs = std::filesystem;

struct Toolkit {
  fs::path include;
  fs::path nvrtc;
};

Toolkit find_toolkit() {
  std::vector<fs::path> roots;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    if (const char* root = std::getenv(variable)) roots.emplace_back(root);
  }
  if (const fs::path nvcc = find_program("nvcc"); !nvcc.empty())
    roots.push_back(fs::canonical(nvcc).parent_path().parent_path());
  roots.emplace_back("/usr/local/cuda");
  // A build directory links to the toolkit that scripts/fetch-cuda fetched.
  roots.push_back(fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "cuda");
  const std::string library = std::format("libnvrtc.so.{}", HASTINGS_CUDA_MAJOR);
  std::error_code ignored;
  for (const fs::path& root : roots) {
    for (const char* target : {"", "targets/x86_64-linux", "targets/sbsa-linux"}) {
      if (!fs::exists(root / target / "include/curand_kernel.h", ignored)) continue;
      for (const char* directory : {"lib64", "lib", "lib/x86_64-linux-gnu"}) {
        const fs::path nvrtc = root / target / directory / library;
        if (fs::exists(nvrtc, ignored)) return {root / target / "include", nvrtc};
      }
    }
  }
  throw DeviceError(
      std::format("cannot find a CUDA {} toolkit with NVRTC and cuRAND's headers; install one, or "
                  "set CUDA_HOME",
                  HASTINGS_CUDA_MAJOR));
}

void* load_nvrtc(const Toolkit& toolkit) {
  void* library = dlopen(toolkit.nvrtc.c_str(), RTLD_NOW | RTLD_NODELETE);
  if (library == nullptr) throw DeviceError(std::format("cannot load NVRTC: {}", dlerror()));
  // NVRTC loads its builtins library by name, which fails if the toolkit is not on the loader's
  // search path, so preload it.
  for (const auto& file : fs::directory_iterator(toolkit.nvrtc.parent_path())) {
    if (file.path().filename().string().starts_with("libnvrtc-builtins.so."))
      dlopen(file.path().c_str(), RTLD_NOW | RTLD_NODELETE);
  }
  return library;
}

/// NVRTC has no standard library. These replace the headers that models commonly include.
constexpr std::array<std::pair<const char*, const char*>, 7> standard_headers{{
    {"cmath", "#include <hastings/math/nvrtc_prelude.hpp>\n"},
    {"cstddef", "#include <hastings/math/nvrtc_prelude.hpp>\n"},
    {"math.h", "#include <hastings/math/nvrtc_prelude.hpp>\n"},
    {"array", "#include <cuda/std/array>\nnamespace std { using cuda::std::array; }\n"},
    {"limits", "#include <cuda/std/limits>\nnamespace std { using cuda::std::numeric_limits; }\n"},
    {"numbers",
     "#include <cuda/std/numbers>\nnamespace std { namespace numbers = cuda::std::numbers; }\n"},
    {"algorithm", "#include <hastings/math/nvrtc_prelude.hpp>\n"},
}};

}  // namespace

std::string get_gpu_compiler_identity() { return get_file_identity(find_toolkit().nvrtc); }

Cubin compile_for_gpu(const fs::path& source, const fs::path& model, int architecture,
                      Precision precision) {
  const Toolkit toolkit = find_toolkit();
  void* library = load_nvrtc(toolkit);
#define HASTINGS_NVRTC(function) reinterpret_cast<decltype(&(function))>(dlsym(library, #function))
  const auto check_status = [&](nvrtcResult status) {
    if (status != NVRTC_SUCCESS)
      throw DeviceError(
          std::format("NVRTC failed: {}", HASTINGS_NVRTC(nvrtcGetErrorString)(status)));
  };

  std::vector<const char*> header_names;
  std::vector<const char*> header_texts;
  for (const auto& [name, text] : standard_headers) {
    header_names.push_back(name);
    header_texts.push_back(text);
  }
  nvrtcProgram program = nullptr;
  check_status(HASTINGS_NVRTC(nvrtcCreateProgram)(&program, read_file(source).value_or("").c_str(),
                                                  "hastings_kernel.cu", standard_headers.size(),
                                                  header_texts.data(), header_names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> program_guard(
      &program, HASTINGS_NVRTC(nvrtcDestroyProgram));

  std::vector<std::string> flags{"--std=c++20",
                                 std::format("--gpu-architecture=sm_{}", architecture),
                                 "--device-as-default-execution-space",
                                 "--generate-line-info",
                                 "--minimal",
                                 "--ptxas-options=--verbose",
                                 "--include-path=" + get_header_directory().string(),
                                 "--include-path=" + toolkit.include.string(),
                                 "--include-path=" + (toolkit.include / "cccl").string(),
                                 "--pre-include=hastings/math/nvrtc_prelude.hpp",
                                 "--pre-include=" + model.string()};
  // In an f64 kernel only the proposal's noise is single precision, and these save registers.
  if (precision == Precision::f64) flags.insert(flags.end(), {"--ftz=true", "--prec-sqrt=false"});
  std::vector<const char*> arguments;
  arguments.reserve(flags.size());
  for (const std::string& flag : flags) arguments.push_back(flag.c_str());
  const nvrtcResult compile_status = HASTINGS_NVRTC(nvrtcCompileProgram)(
      program, static_cast<int>(arguments.size()), arguments.data());

  const auto read_output = [&](auto get_size, auto get_bytes) {
    std::size_t size = 0;
    check_status(get_size(program, &size));
    std::string bytes(size, '\0');
    check_status(get_bytes(program, bytes.data()));
    return bytes;
  };
  Cubin cubin{
      {}, read_output(HASTINGS_NVRTC(nvrtcGetProgramLogSize), HASTINGS_NVRTC(nvrtcGetProgramLog))};
  if (compile_status != NVRTC_SUCCESS) {
    const std::size_t error_position = cubin.log.find("error");
    const std::size_t line_start =
        error_position == std::string::npos ? 0 : cubin.log.rfind('\n', error_position) + 1;
    throw DeviceError(
        std::format("the model does not compile for a GPU: {}",
                    cubin.log.substr(line_start, cubin.log.find('\n', line_start) - line_start)));
  }
  cubin.code = read_output(HASTINGS_NVRTC(nvrtcGetCUBINSize), HASTINGS_NVRTC(nvrtcGetCUBIN));
#undef HASTINGS_NVRTC
  return cubin;
}

}  // namespace hastings
