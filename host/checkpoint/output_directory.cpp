#include "host/checkpoint/output_directory.hpp"

#include <format>
#include <numeric>
#include <utility>

#include "host/checkpoint/coalescer.hpp"
#include "host/checkpoint/draws_checksum.hpp"
#include "host/support/profile_range.hpp"

namespace hastings {
namespace {

namespace fs = std::filesystem;

void create_directory_or_throw(const fs::path& directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  if (!error) return;
  throw InputError(
      std::format("cannot create the directory {}: {}", directory.string(), error.message()));
}

std::shared_ptr<RandomAccessFile> open_locked_draws(const fs::path& directory) {
  create_directory_or_throw(directory);
  auto file = std::make_shared<RandomAccessFile>(directory / draws_file_name);
  if (file->try_lock()) return file;
  throw InputError(std::format("another run is using {}; wait for it, or choose another directory",
                               directory.string()));
}

}  // namespace

OutputDirectory::OutputDirectory(const RunIdentity& identity)
    : output_(identity.options.output.value()), processes_(identity.options.communicator) {
  if (processes_.is_root()) {
    locked_draws_ = open_locked_draws(output_.folder);
    check_directory_is_available(output_);
    recover_promotion(output_.folder);
    is_staged_ = has_staged_run(output_.folder);
    if (!output_.resume) clear_working_files();
  }
  open_draws();
  if (output_.resume) {
    resumed_ = std::make_unique<Checkpoint>(get_working_path(checkpoint_file_name));
    record = resumed_->get_record();
    check_can_resume(record, identity);
  }
  static_cast<RunIdentity&>(record) = identity;
}

fs::path OutputDirectory::get_working_path(const char* name) const {
  return (is_staged_ ? get_staging_directory(output_.folder) : output_.folder) / name;
}

/// Runs on the root process. The working files of existing results are left as they are.
void OutputDirectory::clear_working_files() {
  discard_staged_run(output_.folder);
  is_staged_ = has_results(output_.folder);
  if (is_staged_) return;
  std::error_code ignored;
  for (const char* name : {checkpoint_file_name, journal_file_name})
    fs::remove(output_.folder / name, ignored);
  locked_draws_->truncate(0);
}

/// Also broadcasts the root process's `is_staged_`.
void OutputDirectory::open_draws() {
  if (processes_.is_root()) {
    // A staged store is locked too, because promotion makes it the top-level one.
    draws_ = is_staged_ ? open_locked_draws(get_staging_directory(output_.folder)) : locked_draws_;
  }
  is_staged_ = processes_.gather_values(is_staged_ ? 1 : 0).front() != 0;
  if (processes_.is_root()) return;
  if (!fs::exists(get_working_path(draws_file_name))) {
    throw InputError(
        std::format("rank {} cannot see {}; put it on a file system that all ranks share",
                    processes_.rank(), output_.folder.string()));
  }
  draws_ = std::make_shared<RandomAccessFile>(get_working_path(draws_file_name));
}

void OutputDirectory::restart_run() {
  // Every rank must have read the checkpoint before the root process replaces it.
  processes_.barrier();
  if (!is_staged_) {
    if (processes_.is_root() && has_results(output_.folder)) clear_working_files();
    open_draws();
  }
  record.finished_group_count = record.journal_bytes = record.draws_checksum = 0;
  save_checkpoint();
}

void OutputDirectory::truncate_draws(u64 count) {
  if (processes_.is_root()) {
    if (compute_checksum(*draws_, count) != record.draws_checksum)
      throw draws_->make_damaged_error();
    draws_->truncate(count * sizeof(double));
  }
  resumed_.reset();
  processes_.barrier();
}

void OutputDirectory::write_draws(u64 position, std::span<const double> values) {
  draws_->write(position * sizeof(double), view_as_chars(values));
  unsaved_checksum_ += compute_checksum(position, values);
}

void OutputDirectory::read_draws(Range draws, std::span<double> values,
                                 const std::function<u64(u64)>& get_position) const {
  const auto read = [&](u64 position, std::span<double> part) {
    draws_->read(position * sizeof(double), std::as_writable_bytes(part));
  };
  Coalescer<double, decltype(read)> reads(read);
  const std::size_t width = values.size() / draws.count;
  for (std::size_t draw = 0; draw < draws.count; ++draw)
    reads.add(get_position(draws.first + draw), values.subspan(draw * width, width));
  reads.finish();
}

bool OutputDirectory::is_checkpoint_due() const {
  // However large the state, checkpoints take at most this fraction of the time.
  constexpr double max_time_fraction = 0.05;
  return get_seconds_since(last_checkpoint_time_) >
         std::max(output_.checkpoint_seconds, last_checkpoint_seconds_ / max_time_fraction);
}

void OutputDirectory::save_checkpoint(const std::function<Document()>& get_sampler_state) {
  last_checkpoint_seconds_ = 0;
  const ProfileRange range("checkpoint", &last_checkpoint_seconds_);
  draws_->sync();
  const std::vector<u64> checksums = processes_.gather_values(std::exchange(unsaved_checksum_, 0));
  record.draws_checksum += std::reduce(checksums.begin(), checksums.end());
  if (processes_.is_root()) {
    write_checkpoint(get_working_path(checkpoint_file_name), record,
                     get_sampler_state ? get_sampler_state() : Document());
  }
  last_checkpoint_time_ = std::chrono::steady_clock::now();
}

void OutputDirectory::discard_failed_run() const {
  std::error_code ignored;
  if (is_staged_) {
    discard_staged_run(output_.folder);
  } else if (!output_.resume) {
    fs::remove(output_.folder / checkpoint_file_name, ignored);
  }
}

void OutputDirectory::publish(const Publication& publication, bool is_complete) {
  if (is_staged_ && !is_complete) return;
  publish_results(output_, processes_, publication, is_staged_);
  if (!is_staged_) return;
  if (processes_.is_root()) {
    promote_staged_run(output_.folder);
    locked_draws_ = draws_;
  }
  is_staged_ = false;
}

}  // namespace hastings
