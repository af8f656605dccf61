// A parallel loop whose body may throw.
#pragma once

#include <omp.h>

#include <cstddef>
#include <exception>

namespace hastings {

/// Calls `body(index, thread_index)` for each index in [0, `count`), and rethrows the exception of
/// the lowest index that threw. A nested call runs on the calling thread, with thread index 0.
template <class Body>
void parallel_for(std::size_t count, int thread_count, const Body& body) {
  if (count < 2 || thread_count < 2 || omp_in_parallel() != 0) {
    for (std::size_t index = 0; index < count; ++index) body(index, 0);
    return;
  }
  std::exception_ptr first_exception;
  std::size_t first_failed_index = count;
  // Adjacent items often share cache lines, so each thread processes contiguous chunks.
#pragma omp parallel for schedule(guided) num_threads(thread_count)
  for (std::size_t index = 0; index < count; ++index) {
    try {
      body(index, omp_get_thread_num());
    } catch (...) {
#pragma omp critical(hastings_parallel_for)
      if (index < first_failed_index) {
        first_failed_index = index;
        first_exception = std::current_exception();
      }
    }
  }
  if (first_exception) std::rethrow_exception(first_exception);
}

}  // namespace hastings
