#include "host/sampler/rank_consistency.hpp"

#include <algorithm>
#include <format>
#include <hastings/error.hpp>

#include "host/checkpoint/public_types.hpp"
#include "host/support/instruction_set.hpp"

namespace hastings {
namespace {

/// Returns the first rank whose value differs from that of rank 0, if there is one.
std::optional<std::size_t> find_differing_rank(const std::vector<std::string>& values) {
  const auto found = std::ranges::adjacent_find(values, std::not_equal_to{});
  if (found == values.end()) return std::nullopt;
  return found - values.begin() + 1;
}

}  // namespace

void check_same_on_all_ranks(const ProcessGroup& processes, std::string_view subject,
                             std::string value) {
  const auto rank = find_differing_rank(processes.gather_bytes(std::move(value)));
  if (!rank) return;
  throw InputError(std::format(
      "{} differs between rank 0 and rank {}; give every rank the same model, data and options",
      subject, *rank));
}

void check_ranks_have_same_options(const ProcessGroup& processes, Options options,
                                   std::string_view column) {
  if (processes.size() == 1) return;
  const auto check_option = [&](std::string_view name, auto value) {
    check_same_on_all_ranks(processes, std::format("the option --{}", name),
                            encode_cbor(to_document(value)));
  };
  check_option("by", std::string(column));
  // Groups may run on different back ends, and `check_ranks_have_same_device` covers other runs.
  options.backend = Backend::automatic;
  serialize_fixed_options(check_option, options);
  check_option("steps", options.steps);
  check_option("ess", options.ess);
  const Output output = options.output.value_or(Output{});
  check_option("output",
               options.output
                   ? (std::filesystem::current_path() / output.folder / "").lexically_normal()
                   : std::filesystem::path());
  check_option("csv", output.csv);
  check_same_on_all_ranks(processes, "the command", output.resume ? "resume" : "sample");
}

void check_ranks_have_same_device(const ProcessGroup& processes, bool is_on_gpu) {
  const auto devices = processes.gather_bytes(
      std::format("{} with {}", is_on_gpu ? "a GPU" : "no GPU", select_instruction_set().name));
  const auto rank = find_differing_rank(devices);
  if (!rank) return;
  throw InputError(std::format(
      "rank 0 has {}, but rank {} has {}; make them alike with --backend and HASTINGS_SIMD",
      devices.front(), *rank, devices[*rank]));
}

}  // namespace hastings
