// Must not compile: the model lacks HASTINGS_FN. By default nvcc only warns, and emits an empty
// kernel.
#include <hastings/kernels/cuda/step_entry.hpp>

using namespace hastings::kernels;

struct Unmarked {
  template <class M>
  void operator()(M& m) const {
    m += -square(m.parameter("x"));
  }
};

const void* kernel = reinterpret_cast<const void*>(
    advance_chains<Unmarked, Path::lanes, DiagonalRandomWalkProposal, 1, float>);
