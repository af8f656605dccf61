// Selects among the library's copies of the step on SIMD lanes.
#pragma once

#include <hastings/kernels/cpu/cpu_kernels.hpp>

namespace hastings {

using kernels::CpuKernels;

/// Returns the kernels of the selected instruction set. A model that was compiled ahead of time may
/// need wider tiles, so they are replaced by a wider set if they have under `min_f32_lane_count`
/// lanes.
const CpuKernels& get_cpu_kernels(int min_f32_lane_count = 0);

}  // namespace hastings
