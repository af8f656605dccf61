// Running a model. The library prints nothing, installs no signal handler and never exits; it
// throws the types in <hastings/error.hpp>. See docs/library.md.
#pragma once

#include <hastings/data.hpp>
#include <hastings/error.hpp>
#include <hastings/options.hpp>
#include <hastings/result.hpp>

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hastings {

class Program;

/// A model that is ready to run. Copies share their code, and may be used from several threads.
/// `make_model`, in <hastings/make_model.hpp>, compiles one ahead of time.
class Model {
 public:
  explicit Model(std::shared_ptr<Program> program) : program_(std::move(program)) {}

  /// A model file, which is compiled into the cache when it is first needed.
  static Model from_file(const std::filesystem::path& file);

  /// A log density over one vector parameter, `x`. It runs on the CPU, on several threads at once.
  static Model from_function(std::function<double(std::span<const double>)> log_density,
                             int dimension);

  [[nodiscard]] Program& program() const { return *program_; }

 private:
  std::shared_ptr<Program> program_;
};

/// One run, which may be advanced incrementally. The draws do not depend on the increments.
class Sampler {
 public:
  Sampler(const Model& model, const Data& data, const Options& options = {});
  Sampler(Sampler&&) noexcept;
  Sampler& operator=(Sampler&&) noexcept;
  ~Sampler();

  /// Completes any remaining warm-up, then takes `steps` more steps on every chain.
  void advance(std::uint64_t steps);

  /// Samples until the options' stop condition is met, writes the output directory if there is one,
  /// and returns the result.
  Result run();

  /// Summarises the steps so far.
  [[nodiscard]] Result result() const;

  /// Returns true if the output directory still has the results that `Output::overwrite` is to
  /// replace. After `run`, that means the run was interrupted or has no draws.
  [[nodiscard]] bool keeps_earlier_results() const;

 private:
  class Run;
  std::unique_ptr<Run> run_;
};

Result sample(const Model& model, const Data& data = {}, const Options& options = {});

struct GroupTotals {
  std::size_t groups = 0;
  std::size_t finished = 0;  ///< Fewer than `groups` if the run was stopped.
  std::size_t converged = 0;
  bool interrupted = false;
  /// The output directory's earlier results were not replaced, because the run was stopped or every
  /// group failed.
  bool kept_earlier_results = false;
};

/// Fits the model separately to each group of rows by `column`, and calls `on_group` with each
/// result, in group order. `Options::split` selects the arrays that are split.
GroupTotals sample_by(const Model& model, const Data& data, std::string_view column,
                      const Options& options, const std::function<void(const Result&)>& on_group);

/// The run stored in an output directory.
struct StoredRun {
  std::filesystem::path model_file;  ///< Empty if the model was compiled ahead of time.
  std::string column;                ///< Empty unless the run is by groups.
  /// Passed to `Sampler`, `sample` or `sample_by`, these continue the run. `steps`, `ess`,
  /// `max_seconds`, `threads`, the callbacks and the communicator may be changed first.
  Options options;
};

StoredRun open_run(const std::filesystem::path& output_directory);

/// The properties of a compiled model, obtained without sampling.
struct ModelCheck {
  std::vector<Variable> variables;
  int dimension = 0;
  bool vectorised = false;
  bool has_proposal = false;
  /// The resource usage of the GPU sampling kernel; unset if there is no kernel, and then `note`
  /// gives the reason.
  std::optional<int> registers;
  std::optional<int> local_bytes;
  std::filesystem::path cubin;
  std::string note;
  /// Set by `check_by`: the number of groups, and a message for each whose data is invalid.
  std::size_t groups = 0;
  std::vector<std::string> group_errors;
};

/// Needs no GPU. `architecture` is the compute capability times ten, as in sm_90.
ModelCheck check(const Model& model, const Data& data, const Options& options = {},
                 int architecture = 90);

/// Like `check`, for the groups and the kernel that `sample_by` would use.
ModelCheck check_by(const Model& model, const Data& data, std::string_view column,
                    const Options& options = {}, int architecture = 90);

struct Device {
  Backend backend = Backend::cpu;
  std::string description;
  bool usable = false;
};

std::vector<Device> devices();

std::string_view version();

}  // namespace hastings
