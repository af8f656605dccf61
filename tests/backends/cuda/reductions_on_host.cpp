// The Thrust operations, compiled for Thrust's serial host system.
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#define HASTINGS_NO_LANES
#include "kernels/cuda/random_words.cu"
#include "kernels/cuda/reductions.cu"
#include "kernels/cuda/replica_exchange.cu"
