#include "host/checkpoint/run_record.hpp"

#include <format>
#include <hastings/error.hpp>
#include <map>

#include "host/checkpoint/public_types.hpp"
#include "host/support/archive.hpp"
#include "host/support/hash.hpp"

namespace hastings {
namespace {

/// Precomputed hashes, by the address of the array.
using ArrayHashes = std::map<const Array*, std::string>;

std::string compute_array_hash(const Array& array) {
  return compute_hash(view_as_chars(std::span(array.shape))) +
         compute_hash(view_as_chars(std::span(array.values)));
}

std::string extend_fingerprint(std::string prefix, const Layout& layout, const Data& data,
                               const ArrayHashes& known_hashes) {
  for (const std::string& name : layout.data_names) {
    if (!data.has_numbers(name)) continue;
    const Array& array = data.array(name);
    const auto found = known_hashes.find(&array);
    prefix += name + (found != known_hashes.end() ? found->second : compute_array_hash(array));
  }
  return compute_hash(prefix);
}

Document get_fixed_options(Options options) {
  Document object;
  const ArchiveWriter writer{object};
  serialize_fixed_options(writer, options);
  return object;
}

}  // namespace

std::string compute_model_fingerprint(const Program& program, const Layout& layout) {
  std::string fingerprint = program.get_fingerprint();
  // A model that was linked in has no source to hash, so its names and domains identify it.
  for (const LayoutEntry& entry : layout.entries)
    fingerprint += std::format(" {}:{}", entry.variable.name, static_cast<int>(entry.kind));
  return fingerprint;
}

std::string compute_data_fingerprint(const Layout& layout, const Data& data) {
  return extend_fingerprint("", layout, data, {});
}

std::string compute_data_fingerprint(const Layout& layout, const Data& data, const Groups& groups) {
  // An array that is not split has the same address in every group, and is hashed once.
  ArrayHashes known_hashes;
  for (const std::string& name : layout.data_names) {
    if (data.has_numbers(name))
      known_hashes[&data.array(name)] = compute_array_hash(data.array(name));
  }
  std::string fingerprint;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    fingerprint += groups.label(group);
    fingerprint =
        extend_fingerprint(std::move(fingerprint), layout, groups.data(group), known_hashes);
  }
  return fingerprint;
}

RunIdentity make_run_identity(const Program& program, const Layout& layout, const Options& options,
                              const RunConfig& config, std::string data_fingerprint,
                              std::string_view column) {
  RunIdentity identity{options,
                       program.get_source_file(),
                       compute_model_fingerprint(program, layout),
                       std::move(data_fingerprint),
                       std::string(column),
                       {config.chain_count, config.warmup_chain_count}};
  for (auto& file : identity.options.output.value().data_files)
    file = std::filesystem::absolute(file);
  return identity;
}

std::vector<std::string> resolve_split(const Options& options, const Data& data,
                                       std::string_view column) {
  const bool is_resumed = options.output && options.output->resume;
  return is_resumed && options.split.empty() ? Groups::list_split_candidates(data, column)
                                             : options.split;
}

void check_can_resume(const RunIdentity& stored, const RunIdentity& requested) {
  const std::string directory = requested.options.output.value().folder;
  if (requested.model_fingerprint != stored.model_fingerprint) {
    throw InputError(std::format(
        "the model {} has changed since the run in {} began; restore it, or start a new run",
        requested.model_file.string(), directory));
  }
  Options stored_options = stored.options;
  // See `resolve_split`.
  if (stored_options.split.empty()) stored_options.split = requested.options.split;
  const Document requested_options = get_fixed_options(requested.options);
  const Document expected_options = get_fixed_options(stored_options);
  for (const auto& [name, value] : expected_options.items()) {
    if (value == requested_options.at(name)) continue;
    throw InputError(
        std::format("the option {} cannot change when the run in {} is resumed", name, directory));
  }
  if (requested.data_fingerprint != stored.data_fingerprint || requested.column != stored.column) {
    throw InputError(std::format(
        "the data has changed since the run in {} began; restore it, or start a new run",
        directory));
  }
}

}  // namespace hastings
