#include "host/cli/commands.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

#include "host/cli/arguments.hpp"
#include "host/cli/command_output.hpp"
#include "host/cli/crash_handler.hpp"
#include "host/cli/terminal.hpp"
#include "host/output/group_table.hpp"
#include "host/support/text.hpp"

namespace hastings::cli {
namespace {

constexpr std::size_t max_group_warnings = 5;

/// Logs the warnings of `result`, and returns its exit status.
ExitStatus report_diagnostics(const Result& result, Terminal& terminal) {
  for (const std::string& warning : result.warnings) terminal.log_message("warning", warning);
  return result.interrupted ? ExitStatus::interrupted
         : result.converged ? ExitStatus::success
                            : ExitStatus::not_converged;
}

void log_output_directory(const Options& options, Terminal& terminal, bool is_incomplete,
                          bool keeps_earlier_results) {
  if (!options.output) return;
  const std::string directory = options.output->folder;
  std::string note = keeps_earlier_results
                         ? std::format("{} still has the earlier run's results", directory)
                     : is_incomplete ? std::format("partial results are in {}", directory)
                                     : std::format("the results are in {}", directory);
  if (is_incomplete) note += std::format("; continue with `hastings resume {}`", directory);
  terminal.log_message("note", note);
}

void install_progress_callback(Options& options, Terminal& terminal, const char* unit) {
  options.callbacks.progress = [&terminal, unit](const Progress& progress) {
    terminal.draw_progress_bar(progress, unit);
  };
}

void check_keep_has_output(const Options& options) {
  if (!options.output && options.keep != 0)
    throw InputError("--keep needs --output, the directory in which to store the draws");
}

ExitStatus sample_groups(const Arguments& arguments, const Model& model, const Data& data,
                         Terminal& terminal) {
  check_keep_has_output(arguments.options);
  // Only the labels are needed here, so no other array is named.
  const Groups groups(data, arguments.group_column, {arguments.group_column});
  std::size_t label_width = 0;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    label_width = std::max(label_width, get_display_width(groups.label(group)));
  }
  std::vector<std::string> group_warnings;
  bool is_first_result = true;
  const GroupTotals totals =
      sample_by(model, data, arguments.group_column, arguments.options, [&](const Result& result) {
        if (std::exchange(is_first_result, false) && !arguments.as_json) {
          terminal.log_message("note", std::format("seed {}, on {}", result.seed, result.backend));
          terminal.write_output(format_group_table_header(label_width, result));
        }
        terminal.write_output(arguments.as_json ? to_json(result) + "\n"
                                                : format_group_table_rows(label_width, result));
        if (result.converged || group_warnings.size() == max_group_warnings) return;
        group_warnings.push_back(
            std::format("group {}: {}", make_printable(*result.group),
                        result.error.empty() ? result.warnings.front() : result.error));
      });
  for (const std::string& warning : group_warnings) terminal.log_message("warning", warning);
  terminal.log_message(
      "note",
      std::format("{} of {} groups converged{}", totals.converged, totals.groups,
                  totals.finished < totals.groups
                      ? std::format("; {} were not finished", totals.groups - totals.finished)
                      : ""));
  log_output_directory(arguments.options, terminal, totals.finished < totals.groups,
                       totals.kept_earlier_results);
  return totals.interrupted                  ? ExitStatus::interrupted
         : totals.converged == totals.groups ? ExitStatus::success
                                             : ExitStatus::not_converged;
}

ExitStatus sample_model(Arguments arguments, Terminal& terminal) {
  Options& options = arguments.options;
  if (!options.output && !options.keep) options.keep = 0;
  install_progress_callback(options, terminal, arguments.group_column.empty() ? "steps" : "groups");
  const Model model = Model::from_file(arguments.model_file);
  const Data data = read_data(arguments.data_files);
  install_crash_handlers(arguments.model_file);
  if (!arguments.group_column.empty()) return sample_groups(arguments, model, data, terminal);

  // The constructor's error for a --keep beyond the storage limits takes precedence.
  Sampler sampler(model, data, options);
  check_keep_has_output(options);
  const Result result = sampler.run();
  terminal.write_output(arguments.as_json ? to_json(result) + "\n" : to_table(result));
  const ExitStatus status = report_diagnostics(result, terminal);
  log_output_directory(options, terminal, result.interrupted || sampler.keeps_earlier_results(),
                       sampler.keeps_earlier_results());
  return status;
}

ExitStatus resume_run(Arguments arguments, Terminal& terminal) {
  StoredRun stored = open_run(arguments.output_directory);
  if (stored.model_file.empty()) {
    throw InputError(
        std::format("the run in {} was created by a program with a compiled-in model; resume it "
                    "from that program",
                    arguments.output_directory.string()));
  }
  const Options requested = std::exchange(arguments.options, stored.options);
  Options& options = arguments.options;
  if (requested.steps || requested.ess) {
    options.steps = requested.steps;
    options.ess = requested.ess;
  }
  options.max_seconds = requested.max_seconds;
  options.threads = requested.threads;
  options.callbacks = requested.callbacks;
  options.communicator = requested.communicator;
  arguments.model_file = stored.model_file;
  if (options.output) arguments.data_files = options.output->data_files;
  arguments.group_column = stored.column;
  return sample_model(arguments, terminal);
}

ExitStatus run_finite(Arguments arguments, Terminal& terminal) {
  install_progress_callback(arguments.options, terminal, "steps");
  FiniteChain chain{arguments.target_weights, {}, arguments.rule};
  if (!arguments.proposal_file.empty()) {
    const Array matrix = read_matrix(arguments.proposal_file);
    const auto column_count = static_cast<std::ptrdiff_t>(matrix.shape.back());
    for (auto row = matrix.values.begin(); row != matrix.values.end(); row += column_count)
      chain.proposal.emplace_back(row, row + column_count);
  }
  const FiniteResult result = sample_finite(chain, arguments.options);
  terminal.write_output(format_finite_result(result, arguments.as_json));
  return report_diagnostics(result.run, terminal);
}

ExitStatus check_model(const Arguments& arguments, Terminal& terminal) {
  const Model model = Model::from_file(arguments.model_file);
  const Data data = read_data(arguments.data_files);
  install_crash_handlers(arguments.model_file);
  const ModelCheck report = arguments.group_column.empty()
                                ? check(model, data, arguments.options, arguments.architecture)
                                : check_by(model, data, arguments.group_column, arguments.options,
                                           arguments.architecture);
  terminal.write_output(format_model_check(report, arguments.architecture, arguments.as_json));
  if (!report.note.empty()) terminal.log_message("note", report.note);
  if (report.group_errors.empty()) return ExitStatus::success;
  for (const std::string& error : report.group_errors | std::views::take(max_group_warnings))
    terminal.log_message("warning", error);
  throw InputError(std::format("{} of {} groups cannot be fitted; correct or remove their rows",
                               report.group_errors.size(), report.groups));
}

ExitStatus dispatch_command(Arguments arguments, Terminal& terminal) {
  Callbacks& callbacks = arguments.options.callbacks;
  callbacks.cancelled = poll_stop_request;
  callbacks.note = [&](const std::string& note) { terminal.log_message("note", note); };
  switch (arguments.command) {
    case Command::sample:
      return sample_model(arguments, terminal);
    case Command::resume:
      return resume_run(arguments, terminal);
    case Command::finite:
      return run_finite(arguments, terminal);
    case Command::check:
      return check_model(arguments, terminal);
    default:
      terminal.write_output(format_devices(devices(), arguments.as_json));
      return ExitStatus::success;
  }
}

}  // namespace

CommandResult run_command(int argc, char** argv,
                          const std::shared_ptr<Communicator>& communicator) {
  install_signal_handlers();
  Terminal terminal(!communicator || communicator->rank() == 0);
  try {
    std::optional<Arguments> arguments = parse_arguments(argc, argv);
    if (!arguments) return {};
    arguments->options.communicator = communicator;
    return {dispatch_command(std::move(*arguments), terminal), {}};
  } catch (const InputError& error) {
    return {ExitStatus::invalid_input, error.what()};
  } catch (const std::bad_alloc&) {
    return {ExitStatus::failure, "out of memory; use fewer chains, or keep fewer draws"};
  } catch (const std::exception& error) {
    return {ExitStatus::failure, error.what()};
  }
}

int report_exit_status(const CommandResult& result) {
  if (!result.error_message.empty()) Terminal(true).log_message("error", result.error_message);
  return std::to_underlying(result.status);
}

}  // namespace hastings::cli
