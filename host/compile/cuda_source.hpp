// Generates the CUDA source that instantiates one kernel for a model file.
#pragma once

#include <string>

#include "host/model/program.hpp"

namespace hastings {

struct CudaSource {
  std::string text;  ///< To be compiled after the model file.
  std::string kernel_name;
  bool in_registers = false;
  bool is_register_limited = false;  ///< True if launch bounds limit the kernel to 128 registers.
};

/// The layout and the data's small extents become constants, which lets the chain stay in
/// registers. Names appear only as hashes. With `may_limit_registers`, a kernel that is likely to
/// fit in 128 registers is limited to them.
CudaSource generate_cuda_source(const KernelRequest& request, kernels::Path path,
                                bool may_limit_registers);

}  // namespace hastings
