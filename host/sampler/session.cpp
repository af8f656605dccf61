#include "host/sampler/session.hpp"

#include <format>
#include <random>

#include "host/adaptation/warmup.hpp"
#include "host/backends/mpi/sharded_engine.hpp"
#include "host/checkpoint/checkpoint.hpp"
#include "host/checkpoint/directory_layout.hpp"
#include "host/checkpoint/run_record.hpp"
#include "host/model/data_check.hpp"
#include "host/model/proposal_check.hpp"
#include "host/sampler/configuration.hpp"
#include "host/sampler/input_files.hpp"
#include "host/sampler/process_resources.hpp"
#include "host/sampler/rank_consistency.hpp"
#include "host/sampler/resource_limits.hpp"
#include "host/support/profile_range.hpp"

namespace hastings {

Session::Session(Model requested_model, const Options& requested_options, std::string_view column)
    : model(std::move(requested_model)),
      options(requested_options),
      processes(options.communicator) {
  check_options(options);
  // This is the first collective operation, because the options determine the later ones.
  check_ranks_have_same_options(processes, options, column);
  const ProcessResources resources = get_process_resources(processes);
  thread_count = options.threads > 0 ? options.threads : resources.thread_count;
  memory_bytes = resources.memory_bytes;
  // A 32-bit seed is exact in any JSON reader, and is short enough to type.
  if (!options.seed) options.seed = processes.gather_values(std::random_device()()).front();
}

Session::Session(const Model& requested_model, const Data& data_set,
                 const Options& requested_options)
    : Session(requested_model, requested_options, "") {
  if (!options.split.empty())
    throw InputError("--split needs --by, the column that assigns rows to groups");
  compile_model();
  set_layout(discover_layout(*code, data_set));
  fingerprint_inputs(data_set);
  data = std::make_unique<BoundData>(data_set, layout, options.precision == Precision::f32);
  inspect_model(*data);
  create_engine();
  if (processes.size() == 1) return;
  // Each process fits the proposals independently, so all must round identically.
  check_ranks_have_same_device(processes, config.is_on_gpu);
  engine = make_sharded_engine(std::move(engine), layout, *options.communicator);
}

Session::Session(const Model& requested_model, const Data& data_set, std::string_view column,
                 const Options& requested_options)
    : Session(requested_model, requested_options, column) {
  options.split = resolve_split(options, data_set, column);
  const Groups& row_groups = groups.emplace(data_set, column, options.split);
  compile_model();
  set_layout(discover_common_layout(*code, row_groups, thread_count, group_errors));
  fingerprint_inputs(data_set);
  inspect_model(BoundData(row_groups.data(find_first_valid_group()), layout, false));
  create_engine();
  // The default depends on the back end, and determines the shape of the stored draws.
  check_same_on_all_ranks(processes, "the default of --chains", std::to_string(config.chain_count));
}

std::size_t Session::find_first_valid_group() const {
  std::size_t group = 0;
  while (group_errors.contains(group)) ++group;
  return group;
}

void Session::compile_model() {
  const ProfileRange range("compile", &compile_seconds);
  // The root process fills the cache for the others.
  if (processes.is_root()) model.program().get_host_code(options.precision);
  processes.barrier();
  code = &model.program().get_host_code(options.precision);
  if (options.output) check_includes_are_preserved(model, options.precision, *options.output);
}

/// Sets `data_fingerprint`, and throws InputError if another rank has another model or other data.
void Session::fingerprint_inputs(const Data& data_set) {
  if (!options.output && processes.size() == 1) return;
  data_fingerprint = groups ? compute_data_fingerprint(layout, data_set, *groups)
                            : compute_data_fingerprint(layout, data_set);
  check_same_on_all_ranks(processes, "the model",
                          compute_model_fingerprint(model.program(), layout));
  check_same_on_all_ranks(processes, "the data", data_fingerprint);
}

void Session::set_layout(Layout discovered) {
  unconstrained_layout = std::move(discovered);
  const bool moves_constrained_values =
      get_method_info(choose_method(options, code->has_proposal)).needs_user_proposal;
  layout =
      moves_constrained_values ? unconstrained_layout.to_constrained_space() : unconstrained_layout;
  const int compiled_dimension = model.program().get_fixed_dimension();
  if (compiled_dimension != 0 && compiled_dimension != unconstrained_layout.dimension) {
    throw InputError(
        std::format("make_model was given the dimension {}, but with this data the model has {}",
                    compiled_dimension, unconstrained_layout.dimension));
  }
}

/// Counts the cost of an evaluation, and verifies the model's proposal if the run uses it.
void Session::inspect_model(const BoundData& bound_data) {
  evaluation_cost_ = count_operations(*code, unconstrained_layout, bound_data.get_data());
  if (layout.is_constrained_space) check_user_proposal(bind_unconstrained(bound_data));
}

std::optional<StoredChainCounts> Session::read_stored_chain_counts() const {
  if (!options.output || !options.output->resume) return std::nullopt;
  return Checkpoint(get_checkpoint_path(options.output->folder)).get_record().chain_counts;
}

void Session::create_engine() {
  const ProfileRange range("compile", &compile_seconds);
  const Backend requested = options.backend;
  const auto send_note = [&](const std::string& text) {
    if (options.callbacks.note && !text.empty()) options.callbacks.note(text);
  };
  const EngineSetup setup{model.program(),      layout,       options,
                          options.seed.value(), thread_count, data.get()};
  const std::optional<StoredChainCounts> stored_counts = read_stored_chain_counts();
  const auto configure_for = [&](Backend backend) {
    options.backend = backend;
    config = make_run_config(options, choose_method(options, code->has_proposal), layout,
                             data.get(), evaluation_cost_, stored_counts);
    check_memory(*this);
  };

  bool tries_gpu = requested == Backend::cuda ||
                   (requested == Backend::automatic && list_cuda_devices().front().usable);
  // The driver reserves local memory for every thread that could be resident, which above this size
  // may exceed the GPU's memory.
  constexpr std::size_t max_default_local_bytes = std::size_t{128} << 10;
  if (const std::size_t local_bytes = model.program().get_local_bytes();
      tries_gpu && requested == Backend::automatic && local_bytes > max_default_local_bytes) {
    send_note(std::format("running on the CPU: the model's local arrays take {} KiB per chain",
                          local_bytes >> 10));
    tries_gpu = false;
  }
  if (tries_gpu) {
    configure_for(Backend::cuda);
    engine = make_cuda_engine(setup);
    try {
      engine->compile_kernels(list_proposal_kinds(config));
    } catch (const DeviceError& error) {
      if (requested == Backend::cuda) throw;
      send_note(std::format("running on the CPU: {}", error.what()));
      engine.reset();
    }
  }
  if (!engine) {
    configure_for(Backend::cpu);
    engine = make_cpu_engine(setup);
    send_note(model.program().get_performance_advice());
  }
  send_note(describe_short_warmup(config, layout.dimension));
}

}  // namespace hastings
