#include "host/sampler/input_files.hpp"

#include <format>

#include "host/checkpoint/directory_layout.hpp"
#include "host/compile/host_compiler.hpp"
#include "host/model/program.hpp"

namespace hastings {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> list_existing_outputs(const Output& output) {
  std::error_code error;
  // `run/new/..` becomes `run` once the run has created `run/new`.
  const fs::path resolved = fs::weakly_canonical(output.folder, error);
  std::vector<fs::path> paths =
      list_output_paths(error || fs::exists(output.folder, error) ? output.folder : resolved);
  std::erase_if(paths, [&](const fs::path& path) { return !fs::exists(path, error); });
  return paths;
}

void check_is_not_an_output(const fs::path& input, std::string_view role,
                            const std::vector<fs::path>& outputs) {
  for (const fs::path& output : outputs) {
    std::error_code ignored;
    if (!fs::equivalent(input, output, ignored)) continue;
    throw InputError(std::format(
        "the {} {} is also the output file {}, which this run would replace or delete; move the "
        "input, or choose another output directory",
        role, input.string(), output.string()));
  }
}

}  // namespace

void check_inputs_are_preserved(const Model& model, const Data& data, const Output& output) {
  const std::vector<fs::path> outputs = list_existing_outputs(output);
  check_is_not_an_output(model.program().get_source_file(), "model file", outputs);
  for (const auto& files : {data.files(), output.data_files}) {
    for (const fs::path& file : files) check_is_not_an_output(file, "data file", outputs);
  }
}

void check_includes_are_preserved(const Model& model, Precision precision, const Output& output) {
  const fs::path model_file = model.program().get_source_file();
  const std::vector<fs::path> outputs = list_existing_outputs(output);
  // A program may delete a model file once it is loaded.
  if (outputs.empty() || !fs::exists(model_file)) return;
  // The model is in the cache, so this only reads its manifest.
  for (const std::string& file : compile_for_host(model_file, precision).sources)
    check_is_not_an_output(file, "included file", outputs);
}

}  // namespace hastings
