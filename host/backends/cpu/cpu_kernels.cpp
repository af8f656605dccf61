#include "host/backends/cpu/cpu_kernels.hpp"

#include <array>

#include "host/support/instruction_set.hpp"

namespace hastings {

// kernels/cpu/step_entry.cpp defines each of these.
namespace kernels::baseline {
extern const CpuKernels table;
}
namespace kernels::avx2 {
extern const CpuKernels table;
}
namespace kernels::avx512 {
extern const CpuKernels table;
}

const CpuKernels& get_cpu_kernels(int min_f32_lane_count) {
#ifdef HASTINGS_WITH_AVX
  constexpr std::array tables{&kernels::baseline::table, &kernels::avx2::table,
                              &kernels::avx512::table};
#else
  constexpr std::array tables{&kernels::baseline::table};
#endif
  const int widest_index = get_widest_instruction_set().index;
  int index = select_instruction_set().index;
  while (index < widest_index && tables.at(index)->f32_lane_count < min_f32_lane_count) ++index;
  return *tables.at(index);
}

}  // namespace hastings
