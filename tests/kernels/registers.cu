// Compiles eight schools ahead of time for dimension 10. ptxas fails if a kernel uses local memory.
#include <hastings/kernels/cuda/step_entry.hpp>

#include "samples/eight_schools.hpp"

struct EightSchools {
  template <class M>
  HASTINGS_FN void operator()(M& m) const {
    model(m);
  }
};

template <class Proposal, class T>
const void* get_kernel_address() {
  return reinterpret_cast<const void*>(
      kernels::advance_chains<EightSchools, kernels::Path::lanes, Proposal, 10, T>);
}

template const void* get_kernel_address<kernels::DiagonalRandomWalkProposal, double>();
template const void* get_kernel_address<kernels::TransportMixtureProposal, float>();
