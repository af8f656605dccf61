// Terminal output and signal handling: results, log messages, the progress bar and Ctrl-C.
#pragma once

#include <chrono>
#include <hastings/options.hpp>
#include <string_view>

namespace hastings::cli {

/// Before the first call of `poll_stop_request` there is no state to save, so SIGINT and SIGTERM
/// terminate the process immediately. After it, they only request a stop.
void install_signal_handlers();

/// Marks the run as started, and returns true if SIGINT or SIGTERM has been received since then.
bool poll_stop_request();

class Terminal {
 public:
  /// Writes nothing unless `is_enabled`. Under MPI, only rank 0 is enabled.
  explicit Terminal(bool is_enabled) : is_enabled_(is_enabled) {}
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { clear_progress_bar(); }

  /// Writes `text` to standard output and flushes it. Throws SystemError if either fails.
  void write_output(std::string_view text);
  /// Writes "`level`: `message`" to standard error, and ignores write errors.
  void log_message(std::string_view level, std::string_view message);
  /// Draws only if standard error is a terminal. It is rate-limited, so a short run shows no bar.
  void draw_progress_bar(const Progress& progress, std::string_view unit);

 private:
  void clear_progress_bar();

  bool is_enabled_;
  bool is_progress_bar_visible_ = false;
  std::chrono::steady_clock::time_point last_draw_time_ = std::chrono::steady_clock::now();
};

}  // namespace hastings::cli
