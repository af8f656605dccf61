// Philox words from a GPU, which each run compares with the host's.
#include <hastings/kernels/cuda/slice_operations.hpp>
#include <hastings/kernels/cuda/thrust_stream.hpp>
#include <hastings/kernels/random/counter_rng.hpp>

namespace hastings::kernels {

struct GenerateFirstWord {
  HASTINGS_INLINE void operator()(long long chain) const {
    const CounterRng<math::Scalar<float>> counter(seed, 0, static_cast<u32>(chain), step_index);
    words[chain] = counter.generate_block(RandomStream::step, 0).x;
  }

  u64 seed;
  u64 step_index;
  u32* words;
};

void generate_first_words(u64 seed, u64 step_index, int chain_count, u32* words,
                          CUstream_st* stream) {
  for_each_index(stream, chain_count, GenerateFirstWord{seed, step_index, words});
}

}  // namespace hastings::kernels
