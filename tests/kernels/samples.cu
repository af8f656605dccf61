// Compiles every sample with nvcc. Separate namespaces stop the linker from merging the models.
#include <hastings/kernels/cuda/step_entry.hpp>
#include <hastings/model.hpp>

namespace banana {
#include "samples/banana.hpp"
}
namespace bumps {
#include "samples/bumps.hpp"
}
namespace change_point {
#include "samples/change_point.hpp"
}
namespace dose_response {
#include "samples/dose_response.hpp"
}
namespace eight_schools {
#include "samples/eight_schools.hpp"
}
namespace epidemic {
#include "samples/epidemic.hpp"
}
namespace gamma_proposal {
#include "samples/gamma_proposal.hpp"
}
namespace ising {
#include "samples/ising.hpp"
}
namespace logistic {
#include "samples/logistic.hpp"
}
namespace mixture {
#include "samples/mixture.hpp"
}

#define HASTINGS_INSTANTIATE(sample)                                           \
  namespace sample {                                                           \
  struct SampleModel {                                                         \
    template <class M>                                                         \
    HASTINGS_FN void operator()(M& m) const {                                  \
      sample::model(m);                                                        \
    }                                                                          \
  };                                                                           \
  const void* kernel = reinterpret_cast<const void*>(                          \
      kernels::advance_chains<SampleModel, kernels::Path::lanes,               \
                              kernels::DiagonalRandomWalkProposal, 0, float>); \
  }
HASTINGS_INSTANTIATE(banana)
HASTINGS_INSTANTIATE(bumps)
HASTINGS_INSTANTIATE(change_point)
HASTINGS_INSTANTIATE(dose_response)
HASTINGS_INSTANTIATE(eight_schools)
HASTINGS_INSTANTIATE(epidemic)
HASTINGS_INSTANTIATE(gamma_proposal)
HASTINGS_INSTANTIATE(ising)
HASTINGS_INSTANTIATE(logistic)
HASTINGS_INSTANTIATE(mixture)
