#include "host/cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <functional>
#include <span>

#include "host/adaptation/methods.hpp"
#include "host/support/format.hpp"
#include "host/support/names.hpp"

namespace hastings::cli {
namespace {

/// Returns nullopt unless all of `text` is a number in the range of `Number`.
template <class Number>
std::optional<Number> try_parse(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

double parse_number_option(const std::string& option, const std::string& text) {
  const std::string trimmed = CLI::detail::trim_copy(text);
  const auto number =
      try_parse<double>(std::string_view(trimmed).substr(trimmed.starts_with('+') ? 1 : 0));
  if (!number) throw InputError(std::format("{} needs a number, not \"{}\"", option, text));
  return *number;
}

/// Also accepts scientific notation, such as 1e6, up to `max_exact_integer`.
std::uint64_t parse_count_option(const std::string& option, const std::string& text) {
  constexpr double max_exact_integer = 0x1p53;
  if (const auto count = try_parse<std::uint64_t>(text)) return *count;
  const double number = try_parse<double>(text).value_or(-1);
  if (number >= 0 && number <= max_exact_integer && number == std::floor(number))
    return static_cast<std::uint64_t>(number);
  throw InputError(std::format("{} needs a non-negative integer, not \"{}\"", option, text));
}

/// Adds options to one subcommand.
class SubcommandBuilder {
 public:
  SubcommandBuilder(CLI::App& app, Arguments& arguments, Command command, const char* name,
                    const char* description)
      : command_(*app.add_subcommand(name, description)),
        arguments_(arguments),
        options_(arguments.options) {
    command_.callback([&arguments, command] { arguments.command = command; });
    command_.add_flag("--json", arguments.as_json, "Print the result as JSON");
  }

  CLI::App* operator->() { return &command_; }

  CLI::Option* add_text_option(const std::string& name, const char* type_name, const char* help,
                               const std::function<void(const std::string&)>& callback) {
    return command_.add_option_function<std::string>(name, callback, help)->type_name(type_name);
  }

  template <class Field>
  CLI::Option* add_count_option(const std::string& name, Field& field, const char* help) {
    return add_text_option(name, "N", help, [name, &field](const std::string& value) {
      field = parse_count_option(name, value);
    });
  }

  template <class Field>
  CLI::Option* add_number_option(const std::string& name, const char* type_name, Field& field,
                                 const char* help) {
    return add_text_option(name, type_name, help, [name, &field](const std::string& value) {
      field = parse_number_option(name, value);
    });
  }

  /// `choices` lists the names of `Enumeration` in order of value, and must outlive the parsing.
  template <class Enumeration, class Field>
  void add_choice_option(const std::string& name, Field& field,
                         std::span<const std::string_view> choices, const char* help) {
    const std::string choice_list = join(choices, "|");
    add_text_option(name, choice_list.c_str(), help,
                    [name, choices, choice_list, &field](const std::string& value) {
                      const auto found = std::ranges::find(choices, value);
                      if (found == choices.end())
                        throw InputError(std::format("{} must be one of {}, not \"{}\"", name,
                                                     choice_list, value));
                      field = static_cast<Enumeration>(found - choices.begin());
                    });
  }

  void add_model_options() {
    command_
        .add_option("model", arguments_.model_file, "A C++ file that defines `void model(auto& m)`")
        ->required()
        ->type_name("FILE");
    command_.add_option("--data", arguments_.data_files, "JSON, CSV or TSV; may be repeated")
        ->type_name("FILE")
        ->allow_extra_args(false);
    add_choice_option<Method>("--proposal", options_.proposal, get_method_names(),
                              "Default: the model's own if it has one, or else auto");
    add_number_option(
        "--scale", "S", options_.scale,
        "Fix the walk's step size, which for a Gaussian walk is its standard deviation");
  }

  void add_group_options() {
    auto* by_option =
        add_text_option("--by", "COLUMN", "Fit each group of rows separately",
                        [&group_column = arguments_.group_column](const std::string& column) {
                          if (column.empty()) throw InputError("--by needs the name of a column");
                          group_column = column;
                        });
    command_
        .add_option("--split", options_.split,
                    "The arrays to split into groups. A CSV column splits its own file")
        ->type_name("X,Y,...")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->needs(by_option);
  }

  void add_precision_option() {
    add_choice_option<Precision>("--precision", options_.precision, precision_names,
                                 "Default: f64");
  }

  void add_threads_option() {
    add_text_option("--threads", "N", "Default: every available core",
                    [&threads = options_.threads](const std::string& value) {
                      constexpr std::uint64_t max_thread_count = 1'000'000;
                      threads = static_cast<int>(
                          std::min(parse_count_option("--threads", value), max_thread_count));
                    });
  }

  void add_chain_options() {
    add_choice_option<Backend>("--backend", options_.backend, backend_names,
                               "Default: a GPU if there is one");
    add_precision_option();
    add_threads_option();
    add_count_option("--seed", options_.seed, "Default: a random seed, which is printed");
    add_count_option("--chains", options_.chains,
                     "Default: chosen for the device and the dimension");
    add_count_option("--warmup", options_.warmup,
                     "Steps to discard. Default: until the chains are stationary");
    const auto parse_initial_values =
        [&init = options_.init](const std::vector<std::string>& assignments) {
          for (const std::string& assignment : assignments) {
            const std::size_t equals_index = assignment.rfind('=');
            if (equals_index == std::string::npos)
              throw InputError(std::format("--init needs NAME=VALUE, not \"{}\"", assignment));
            const std::string name = assignment.substr(0, equals_index);
            const double value =
                parse_number_option("--init " + name, assignment.substr(equals_index + 1));
            if (!init.emplace(name, value).second) {
              throw InputError(std::format("--init sets {} twice; remove one value", name));
            }
          }
        };
    command_
        .add_option_function<std::vector<std::string>>(
            "--init", parse_initial_values, "Initial value of a parameter; may be repeated")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
  }

  void add_stopping_options(const char* steps_help) {
    add_count_option("--steps", options_.steps, steps_help);
    add_number_option(
        "--ess", "N", options_.ess,
        "Or sample until every quantity has this ESS. Default: 10000, or 400 with --by");
    add_number_option("--max-seconds", "S", options_.max_seconds,
                      "Stop within this time, with partial results");
  }

 private:
  CLI::App& command_;
  Arguments& arguments_;
  Options& options_;
};

void add_sample_command(CLI::App& app, Arguments& arguments, Output& output) {
  Options& options = arguments.options;
  SubcommandBuilder sample(app, arguments, Command::sample, "sample", "Sample a model's posterior");
  sample.add_model_options();
  sample.add_chain_options();
  sample.add_stopping_options("Steps per chain after warm-up");
  sample.add_count_option("--thin", options.thin, "Keep every Nth step. Default: 1");
  sample->add_flag("--temper", options.temper,
                   "Parallel tempering: weight separate modes, and estimate the evidence");
  sample.add_group_options();
  auto* output_option = sample
                            ->add_option("--output", output.folder,
                                         "Write draws, summaries, a report and checkpoints here")
                            ->type_name("DIR");
  sample.add_text_option(
      "--keep", "N|all",
      "Maximum draws to store, over all chains. Default: about 8 MB, or 128 per group",
      [&](const std::string& value) {
        options.keep = value == "all" ? keep_all : parse_count_option("--keep", value);
      });
  sample->add_flag("--csv", output.csv, "Also write the draws as one tidy CSV")
      ->needs(output_option);
  sample->add_flag("--overwrite", output.overwrite, "Replace the results in the output directory")
      ->needs(output_option);
  sample
      .add_number_option("--checkpoint-seconds", "S", output.checkpoint_seconds,
                         "Checkpoint interval. Default: 2")
      ->needs(output_option);
  sample->footer(
      "Example:\n  hastings sample samples/eight_schools.hpp --data samples/eight_schools.json");
}

void add_finite_command(CLI::App& app, Arguments& arguments) {
  SubcommandBuilder finite(
      app, arguments, Command::finite, "finite",
      "Run a chain on a finite set of states, and compare with its exact transition matrix");
  finite
      .add_text_option(
          "--target", "W1,W2,...", "The states' weights, up to a constant",
          [&](const std::string& list) {
            for (const std::string& weight : CLI::detail::split(list, ',')) {
              const std::size_t slash_index = weight.find('/');
              const double divisor =
                  slash_index == std::string::npos
                      ? 1
                      : parse_number_option("--target", weight.substr(slash_index + 1));
              arguments.target_weights.push_back(
                  parse_number_option("--target", weight.substr(0, slash_index)) / divisor);
            }
          })
      ->required();
  finite
      ->add_option("--proposal", arguments.proposal_file,
                   "The matrix Q, a row per state. Default: uniform")
      ->type_name("FILE");
  static constexpr std::array<std::string_view, 2> rule_names{"hastings", "product"};
  finite.add_choice_option<Rule>("--rule", arguments.rule, rule_names,
                                 "The acceptance rule. Default: hastings");
  finite.add_chain_options();
  finite.add_count_option("--steps", arguments.options.steps, "Steps per chain after warm-up");
  finite->footer("Example:\n  hastings finite --target 2,1");
}

void add_check_command(CLI::App& app, Arguments& arguments) {
  static constexpr int min_architecture = 75;
  SubcommandBuilder check(app, arguments, Command::check, "check",
                          "Compile a model without sampling it; needs no GPU");
  check.add_model_options();
  check.add_group_options();
  check.add_precision_option();
  check.add_text_option(
      "--arch", "sm_NN", "The GPU to compile for. Default: sm_90", [&](const std::string& value) {
        const auto number =
            value.starts_with("sm_") ? try_parse<int>(value.substr(3)) : std::nullopt;
        if (number.value_or(0) < min_architecture)
          throw InputError(std::format("--arch needs sm_{} or later, such as sm_90, not \"{}\"",
                                       min_architecture, value));
        arguments.architecture = *number;
      });
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, char** argv) {
  Arguments arguments;
  Output output;
  CLI::App app(
      "Hastings samples a log density with many Metropolis-Hastings chains, on a GPU or on SIMD "
      "lanes.",
      "hastings");
  app.set_version_flag("--version", std::format("hastings {}", version()));
  app.require_subcommand(0, 1);
  constexpr std::size_t help_column_width = 36;
  app.get_formatter()->column_width(help_column_width);
  add_sample_command(app, arguments, output);
  add_finite_command(app, arguments);
  add_check_command(app, arguments);
  SubcommandBuilder resume(app, arguments, Command::resume, "resume",
                           "Continue or extend the run in an output directory");
  resume->add_option("directory", arguments.output_directory, "The --output directory of the run")
      ->required()
      ->type_name("DIR");
  resume.add_stopping_options("The new total of steps per chain");
  resume.add_threads_option();
  const SubcommandBuilder devices(app, arguments, Command::devices, "devices",
                                  "List the available backends and devices");
  app.footer(
      "Exit status: 0 success, 2 invalid input, 3 not converged, 130 interrupted, 1 any other "
      "error.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) throw InputError(std::format("{}; see --help", error.what()));
    app.exit(error);
    return std::nullopt;
  }
  if (app.get_subcommands().empty()) throw InputError("give a command\n\n" + app.help());
  if (app.get_subcommand("sample")->count("--output") > 0) {
    output.data_files = arguments.data_files;
    arguments.options.output = output;
  }
  return arguments;
}

}  // namespace hastings::cli
