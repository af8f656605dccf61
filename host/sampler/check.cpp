// Describes a model and the machine without sampling.

#include <format>
#include <hastings/sampler.hpp>

#include "host/adaptation/methods.hpp"
#include "host/backends/cpu/cpu_kernels.hpp"
#include "host/sampler/process_resources.hpp"
#include "host/sampler/session.hpp"
#include "host/support/instruction_set.hpp"
#include "host/support/text.hpp"

namespace hastings {
namespace {

Options make_check_options(Options options) {
  options.backend = Backend::cpu;
  options.callbacks = {};
  return options;
}

ModelCheck describe_session(const Session& session, int architecture) {
  Program& program = session.model.program();
  ModelCheck report;
  report.variables = session.layout.get_variables();
  report.dimension = session.layout.dimension;
  report.vectorised = session.code->path == kernels::Path::lanes;
  report.has_proposal = session.code->has_proposal;
  report.note = program.get_performance_advice();
  try {
    const DeviceKernel kernel = program.get_device_kernel(
        {list_proposal_kinds(session.config).back(), session.options.precision, architecture,
         session.layout, session.data.get()});
    report.registers = kernel.register_count;
    report.local_bytes = kernel.local_bytes;
    report.cubin = kernel.cubin;
  } catch (const DeviceError& error) {
    report.note += std::format("{}{}", report.note.empty() ? "" : "; ", error.what());
  }
  return report;
}

}  // namespace

ModelCheck check(const Model& model, const Data& data, const Options& options, int architecture) {
  return describe_session(Session(model, data, make_check_options(options)), architecture);
}

ModelCheck check_by(const Model& model, const Data& data, std::string_view column,
                    const Options& options, int architecture) {
  const Session session(model, data, column, make_check_options(options));
  const Groups& groups = session.groups.value();
  ModelCheck report = describe_session(session, architecture);
  report.groups = groups.size();
  for (const auto& [group, message] : session.group_errors) {
    report.group_errors.push_back(
        std::format("group {}: {}", make_printable(groups.label(group)), message));
  }
  return report;
}

std::vector<Device> devices() {
  const int lane_count = get_cpu_kernels().f32_lane_count;
  std::vector<Device> all = list_cuda_devices();
  all.push_back({Backend::cpu,
                 std::format("{} threads, {}, {} chains to a tile in f64 and {} in f32",
                             get_process_resources(ProcessGroup(nullptr)).thread_count,
                             select_instruction_set().name, lane_count / 2, lane_count),
                 true});
  return all;
}

std::string_view version() { return HASTINGS_VERSION; }

}  // namespace hastings
