// The argument of a GPU kernel that advances chains.
#pragma once

#include <hastings/kernels/chain_state.hpp>
#include <hastings/kernels/step_range.hpp>

namespace hastings::kernels {

inline constexpr int warp_size = 32;
inline constexpr int threads_per_block = 64;

/// One population's arguments in a launch. No warp spans two populations, so its data loads are
/// uniform.
template <class T>
struct PopulationLaunchArgs {
  Population<T> population;
  StepRange steps;
  int first_chain = 0;
  int chain_count = 0;
  AcceptanceCounts* counts = nullptr;  ///< One per chain.
  T* draws = nullptr;                  ///< Indexed [draw][quantity, then the log density][chain].
};

/// The part of every population's step range that one launch runs.
struct StepWindow {
  [[nodiscard]] HASTINGS_INLINE StepRange apply_to(StepRange steps) const {
    steps.split_front(offset);
    return steps.split_front(step_count);
  }

  int offset = 0;
  int step_count = 0;
};

template <class T>
struct Launch {
  const PopulationLaunchArgs<T>* populations = nullptr;
  int threads_per_population = 0;
  long long thread_count = 0;
  StepWindow window;
  u64 seed = 0;
  BindingTable layout;
  // Workspace buffers, for kernels that do not hold the chain in registers.
  T* scratch = nullptr;
  float* noise = nullptr;
};

}  // namespace hastings::kernels
