// Replica swaps on a GPU, with one thread per chain.
#include <hastings/kernels/cuda/slice_operations.hpp>
#include <hastings/kernels/cuda/thrust_stream.hpp>
#include <hastings/kernels/replica_exchange.hpp>

namespace hastings::kernels {

template <class T>
struct SwapReplicas {
  HASTINGS_INLINE void operator()(long long index) const {
    const SliceArgs<T>& slice = batch.slices[index / batch.threads_per_slice];
    const int local_index = static_cast<int>(index % batch.threads_per_slice);
    const StepRange steps = window.apply_to(slice.posterior->steps);
    if (local_index >= slice.posterior->chain_count) return;
    if (steps.step_count == 0 || !swaps_before(steps.get_end())) return;
    swap_replicas<math::Scalar<double>>(slice.ladder, slice.posterior->first_chain + local_index,
                                        seed, steps.get_end());
  }

  SliceBatch<T> batch;
  StepWindow window;
  u64 seed;
};

template <class T>
void swap_slice_replicas(const SliceBatch<T>& batch, StepWindow window, u64 seed,
                         CUstream_st* stream) {
  for_each_index(stream, 1LL * batch.slice_count * batch.threads_per_slice,
                 SwapReplicas<T>{batch, window, seed});
}

template void swap_slice_replicas(const SliceBatch<float>&, StepWindow, u64, CUstream_st*);
template void swap_slice_replicas(const SliceBatch<double>&, StepWindow, u64, CUstream_st*);

}  // namespace hastings::kernels
