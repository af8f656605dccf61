// Compiles library_bench.cpp with nvcc, which selects the CUDA backend.
#include "library_bench.cpp"
