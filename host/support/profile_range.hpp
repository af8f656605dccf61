// Named NVTX ranges for Nsight. docs/profiling.md lists them.
#pragma once

#include <chrono>

namespace hastings {

/// An NVTX range from construction to destruction. Adds its duration to `*total_seconds`
/// unless that pointer is null.
class ProfileRange {
 public:
  explicit ProfileRange(const char* name, double* total_seconds = nullptr);
  ProfileRange(const ProfileRange&) = delete;
  ProfileRange& operator=(const ProfileRange&) = delete;
  ~ProfileRange();

 private:
  double* total_seconds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

inline double get_seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace hastings
