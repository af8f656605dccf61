// Usage: hastings_library_bench_BACKEND normal10|schools f32|f64
// Prints the steps per second of a fixed-scale random walk on a model compiled ahead of time.
#include <hastings/make_model.hpp>

#include <cstdint>
#include <exception>
#include <iostream>
#include <string_view>

// Both headers define a function named `model`, so each is included in its own namespace.
namespace normal {
#include "models/normal.hpp"
}  // namespace normal

namespace schools {
#include "../samples/eight_schools.hpp"
}  // namespace schools

namespace {

struct NormalModel {
  HASTINGS_FN void operator()(auto& m) const { normal::model(m); }
};

struct SchoolsModel {
  HASTINGS_FN void operator()(auto& m) const { schools::model(m); }
};

#ifdef __CUDACC__
constexpr hastings::Backend backend = hastings::Backend::cuda;
#else
constexpr hastings::Backend backend = hastings::Backend::cpu;
#endif

// Doubles the step count until sampling lasts min_timed_seconds, and returns steps per second.
double measure_step_rate(const hastings::Model& model, hastings::Precision precision) {
  hastings::Data data;
  data.set("D", 10)
      .set("y", {28, 8, -3, 7, -1, 1, 18, 12})
      .set("sigma", {15, 10, 16, 11, 9, 11, 10, 18});
  constexpr double min_timed_seconds = 0.3;
  for (std::uint64_t step_count = 1000;; step_count *= 2) {
    const hastings::Result result = hastings::sample(model, data,
                                                     {.backend = backend,
                                                      .precision = precision,
                                                      .seed = 1,
                                                      .chains = 4096,
                                                      .warmup = 0,
                                                      .steps = step_count,
                                                      .thin = step_count,
                                                      .scale = 0.75});
    if (result.seconds.sampling > min_timed_seconds)
      return static_cast<double>(result.proposals) / result.seconds.sampling;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw hastings::InputError("expected 2 arguments: normal10|schools f32|f64");
  const bool is_schools = argv[1] == std::string_view("schools");
  const bool is_f32 = argv[2] == std::string_view("f32");
  std::cout << measure_step_rate(is_schools ? hastings::make_model<SchoolsModel, 10>()
                                            : hastings::make_model<NormalModel, 10>(),
                                 is_f32 ? hastings::Precision::f32 : hastings::Precision::f64)
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
