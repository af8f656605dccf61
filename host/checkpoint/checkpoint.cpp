#include "host/checkpoint/checkpoint.hpp"

#include <format>
#include <hastings/sampler.hpp>

#include "host/checkpoint/directory_layout.hpp"
#include "host/checkpoint/format_1.hpp"
#include "host/checkpoint/public_types.hpp"
#include "host/support/atomic_file.hpp"
#include "host/support/hash.hpp"

namespace hastings {
namespace {

constexpr std::string_view checkpoint_title = "hastings checkpoint ";
constexpr int checkpoint_version = 2;

struct CborHead {
  enum Kind { bytes = 2, text, array, map, tag };

  int kind;
  u64 argument;
};

CborHead take_cbor_head(std::string_view& rest) {
  const auto take_byte = [&] {
    const auto byte = static_cast<unsigned char>(rest.at(0));
    rest.remove_prefix(1);
    return byte;
  };
  const unsigned first = take_byte();
  const unsigned additional_info = first & 31U;
  CborHead head{static_cast<int>(first >> 5U), additional_info < 24 ? additional_info : 0};
  for (unsigned remaining = additional_info < 24 ? 0 : 1U << (additional_info - 24); remaining > 0;
       --remaining)
    head.argument = head.argument << 8U | take_byte();
  return head;
}

/// Removes one item from `rest` and returns it. This skips byte strings, which a parser would copy
/// one byte at a time. Checkpoints have no indefinite-length items.
std::string_view take_cbor_item(std::string_view& rest) {
  const std::string_view start = rest;
  for (u64 pending = 1; pending > 0; --pending) {
    const auto [kind, argument] = take_cbor_head(rest);
    if (kind == CborHead::bytes || kind == CborHead::text) rest = rest.substr(argument);
    if (kind == CborHead::array) pending += argument;
    if (kind == CborHead::map) pending += 2 * argument;
    if (kind == CborHead::tag) ++pending;
  }
  return start.substr(0, start.size() - rest.size());
}

}  // namespace

void write_checkpoint(const std::filesystem::path& file, RunRecord record, Document sampler_state) {
  Document document;
  document["run"] = to_document(record);
  if (!sampler_state.is_null()) document["sampler"] = std::move(sampler_state);
  const std::string body = encode_cbor(document);
  AtomicFile out(file);
  out.write(std::format("{}{}\n{}\n", checkpoint_title, checkpoint_version, compute_hash(body)));
  out.write(body);
  out.commit();
}

Checkpoint::Checkpoint(const std::filesystem::path& file) {
  std::optional<std::string> bytes = read_file(file);
  if (!bytes) {
    throw InputError(
        std::format("there is no checkpoint to read at {}; give the directory that --output named",
                    file.string()));
  }
  bytes_ = std::move(*bytes);
  std::string_view rest = bytes_;
  const auto take_line = [&] {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    return line;
  };
  const std::string_view title = take_line();
  const std::string_view checksum = take_line();
  if (!title.starts_with(checkpoint_title) || checksum != compute_hash(rest)) {
    throw InputError(std::format(
        "the checkpoint {} is damaged: its checksum does not match; restore it from a copy, or "
        "start a new run",
        file.string()));
  }
  const std::string_view version = title.substr(checkpoint_title.size());
  is_format_1_ = version == "1";
  if (!is_format_1_ && version != std::to_string(checkpoint_version)) {
    throw InputError(std::format(
        "the checkpoint {} is damaged, or from a later release: this one reads versions up to {}",
        file.string(), checkpoint_version));
  }
  for (u64 remaining = take_cbor_head(rest).argument; remaining > 0; --remaining) {
    const Document key = Document::from_cbor(take_cbor_item(rest));
    const std::string_view value = take_cbor_item(rest);
    if (key == "run") record_document_ = Document::from_cbor(value);
    if (key == (is_format_1_ ? "fit" : "sampler")) sampler_bytes_ = value;
  }
  if (is_format_1_) format_1::migrate_run_record(record_document_);
  from_document(record_document_, record_);
}

Document Checkpoint::read_sampler_state() const {
  Document state = Document::from_cbor(sampler_bytes_);
  if (is_format_1_) format_1::migrate_sampler(state, record_document_.at("options"));
  return state;
}

StoredRun open_run(const std::filesystem::path& output_directory) {
  const Checkpoint checkpoint(get_checkpoint_path(output_directory));
  const RunRecord& record = checkpoint.get_record();
  StoredRun run{record.model_file, record.column, record.options};
  Output& output = run.options.output.value();
  output.folder = output_directory;
  output.resume = true;
  return run;
}

}  // namespace hastings
