// The options of a run. The default of an unset option depends on the model and the device.
#pragma once

#include <hastings/result.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct CUstream_st;

namespace hastings {

class Communicator;

enum class Backend { automatic, cuda, cpu };
enum class Precision { f64, f32 };

enum class Method {
  automatic,      ///< Proposals from a density fitted to the target during warm-up.
  gaussian,       ///< A Gaussian random walk.
  componentwise,  ///< A random walk in one coordinate at a time.
  model           ///< The model's `propose` function.
};

/// Returns the method that `--proposal` calls `name`. Throws InputError if there is none.
Method parse_method(std::string_view name);

enum class Phase { warmup, sampling };

struct Progress {
  Phase phase = Phase::warmup;
  std::uint64_t steps = 0;  ///< Per chain in this phase; or groups finished, under `sample_by`.
  double ess = undefined;   ///< The minimum over the quantities so far.
  double fraction = undefined;
  double seconds_left = undefined;
};

/// Retained draws in device memory. They may be read by work enqueued on `stream` before the
/// callback returns.
struct DeviceDraws {
  const void* values = nullptr;  ///< `double`, or `float` under f32; indexed [draw][row][chain].
  std::size_t draws = 0;
  std::size_t rows = 0;  ///< The quantities come first, and the log density is last.
  std::size_t first_chain = 0;
  std::size_t chains = 0;
  CUstream_st* stream = nullptr;
};

/// Each is called on the thread that called the library. An exception from one aborts the run.
struct Callbacks {
  std::function<void(const Progress&)> progress;
  /// Polled a few times per second. Returning true stops the run with partial results.
  std::function<bool()> cancelled;
  /// Receives every retained draw of this process's chains, in blocks. Unused by `sample_by`.
  std::function<void(const Draws&)> draws;
  std::function<void(const DeviceDraws&)> device_draws;
  /// Receives advice that does not affect the result, such as how to make the model faster.
  std::function<void(const std::string&)> note;
};

/// The output directory for results and checkpoints. See docs/output.md.
struct Output {
  std::filesystem::path folder;
  bool overwrite = false;
  bool csv = false;
  double checkpoint_seconds = 2;
  /// Recorded so that `hastings resume` can read the data again.
  std::vector<std::filesystem::path> data_files{};
  bool resume = false;  ///< Set by `open_run`.
};

inline constexpr std::uint64_t keep_all = std::numeric_limits<std::uint64_t>::max();

struct Options {
  Backend backend = Backend::automatic;
  Precision precision = Precision::f64;
  std::optional<std::uint64_t> seed{};
  int threads = 0;  ///< 0 uses every core that the CPU affinity and the cgroup allow.

  std::optional<std::uint64_t> chains{};
  std::optional<std::uint64_t> warmup{};
  std::optional<std::uint64_t> steps{};  ///< Per chain, after warm-up.
  std::optional<double> ess{};           ///< The minimum ESS to reach, if `steps` is unset.
  std::uint64_t thin = 1;
  std::optional<double> max_seconds{};

  std::map<std::string, double> init{};  ///< By name: `mu`, `z[2]`, or `z` for every element.
  std::optional<Method> proposal{};
  std::optional<double> scale{};  ///< A fixed random-walk scale, which warm-up does not adapt.
  bool temper = false;

  std::optional<std::uint64_t> keep{};  ///< The limit on stored draws, over all chains.
  std::optional<Output> output{};
  Callbacks callbacks{};

  CUstream_st* stream = nullptr;                 ///< For GPU work; null uses an internal stream.
  std::shared_ptr<Communicator> communicator{};  ///< From <hastings/mpi.hpp>.

  /// For `sample_by`: the arrays to split, besides the columns of the grouping column's CSV file.
  /// Required if the grouping column is from JSON or `Data::set`.
  std::vector<std::string> split{};
};

}  // namespace hastings
