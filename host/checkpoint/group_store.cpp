#include "host/checkpoint/group_store.hpp"

#include "host/checkpoint/result_encoding.hpp"
#include "host/output/chain_concatenation.hpp"

namespace hastings {
namespace {

/// Precedes each batch of results in the journal.
struct JournalHeader {
  u64 size;
  char hash[32];
};

}  // namespace

GroupStore::GroupStore(const RunIdentity& identity, const GroupDrawShape& shape)
    : directory(identity), shape_(shape) {
  const RunRecord& record = directory.record;
  if (const Checkpoint* resumed = directory.get_resumed_checkpoint()) {
    const Options& stored = resumed->get_record().options;
    if (stored.steps != identity.options.steps ||
        stored.ess.value_or(default_group_ess) !=
            identity.options.ess.value_or(default_group_ess)) {
      directory.restart_run();
    }
    directory.truncate_draws(record.finished_group_count * get_values_per_group());
  }
  if (directory.get_processes().is_root())
    journal_.emplace(directory.get_working_path(journal_file_name));
  save_checkpoint();
}

void GroupStore::replay_journal(const ResultVisitor& visit) const {
  for (u64 offset = 0; journal_ && offset < directory.record.journal_bytes;) {
    JournalHeader header{};
    journal_->read(offset, std::as_writable_bytes(std::span(&header, 1)));
    if (header.size > directory.record.journal_bytes) throw journal_->make_damaged_error();
    std::string encoded(header.size, '\0');
    journal_->read(offset + sizeof header, std::as_writable_bytes(std::span(encoded)));
    if (compute_hash(encoded) != std::string_view(header.hash, sizeof header.hash))
      throw journal_->make_damaged_error();
    for (const Result& result : decode_results(encoded)) visit(result);
    offset += sizeof header + header.size;
  }
}

void GroupStore::add_draws(std::size_t group, const Result& result) {
  std::vector<double> values =
      shape_.is_default ? arrange_for_concatenation(result) : result.draws.values;
  values.resize(get_values_per_group(), undefined);
  directory.write_draws(group * values.size(), values);
}

void GroupStore::add_results(std::string_view encoded, std::size_t count) {
  RunRecord& record = directory.record;
  if (journal_) {
    JournalHeader header{encoded.size(), {}};
    compute_hash(encoded).copy(header.hash, sizeof header.hash);
    journal_->write(record.journal_bytes, view_as_chars(std::span(&header, 1)));
    journal_->write(record.journal_bytes + sizeof header, encoded);
  }
  record.journal_bytes += sizeof(JournalHeader) + encoded.size();
  record.finished_group_count += count;
}

void GroupStore::save_checkpoint() {
  if (journal_) journal_->sync();
  directory.save_checkpoint();
}

void GroupStore::publish(const Groups& groups, const Result& metadata, bool has_fitted_group) {
  const std::size_t finished_count = directory.record.finished_group_count;
  const bool is_finished = finished_count == groups.size();
  if (is_finished && !has_fitted_group && directory.is_staged()) {
    directory.discard_failed_run();
    return;
  }
  std::vector<std::string> labels;
  labels.reserve(finished_count);
  for (std::size_t group = 0; group < finished_count; ++group)
    labels.push_back(groups.label(group));
  const auto read = [&](std::size_t group, Range chains, Range draws, std::span<double> values) {
    directory.read_draws(draws, values, [&](u64 draw) {
      return group * get_values_per_group() +
             (draw * shape_.chain_count + chains.first) * get_column_count();
    });
  };
  const u64 draws_per_chain = finished_count > 0 ? shape_.draws_per_chain : 0;
  StoredDraws stored{
      std::move(labels), shape_.chain_count, draws_per_chain, get_column_count(), 0, read};
  stored.has_source_columns = shape_.is_default;
  if (shape_.is_default)
    stored = concatenate_chains(std::move(stored), min_concatenated_chain_count);
  directory.publish({.model_file = directory.record.model_file,
                     .metadata = metadata,
                     .draws = std::move(stored),
                     .group_count = groups.size(),
                     .for_each_result = [&](const ResultVisitor& visit) { replay_journal(visit); }},
                    is_finished);
}

}  // namespace hastings
