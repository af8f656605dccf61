#include "host/cli/terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <format>
#include <hastings/error.hpp>
#include <string>
#include <utility>

#include "host/cli/exit_status.hpp"

namespace hastings::cli {
namespace {

std::atomic<bool> has_run_started;
std::atomic<bool> is_stop_requested;

void handle_signal(int /*signal_number*/) {
  if (!has_run_started) _exit(std::to_underlying(ExitStatus::interrupted));
  is_stop_requested = true;
}

/// Ignores write errors. std::print would throw on a closed or full standard error, which must not
/// abort a run or escape from `~Terminal`.
void write_to_stderr(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

void install_signal_handlers() {
  std::signal(SIGINT, handle_signal);
  std::signal(SIGTERM, handle_signal);
  // A write beyond the file size limit then fails with EFBIG instead of terminating the process.
  std::signal(SIGXFSZ, SIG_IGN);
}

bool poll_stop_request() {
  has_run_started = true;
  return is_stop_requested;
}

void Terminal::write_output(std::string_view text) {
  if (!is_enabled_) return;
  clear_progress_bar();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw SystemError(
        std::format("cannot write the results to standard output: {}", std::strerror(errno)));
  }
}

void Terminal::log_message(std::string_view level, std::string_view message) {
  if (!is_enabled_) return;
  clear_progress_bar();
  write_to_stderr(std::format("{}: {}\n", level, message));
}

void Terminal::draw_progress_bar(const Progress& progress, std::string_view unit) {
  constexpr std::chrono::milliseconds redraw_interval{120};
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
  const auto now = std::chrono::steady_clock::now();
  if (!is_enabled_ || !is_terminal || now - last_draw_time_ < redraw_interval) return;
  last_draw_time_ = now;

  std::string line = progress.phase == Phase::warmup ? "warm-up " : "sampling ";
  if (progress.fraction >= 0) {
    constexpr int bar_width = 20;
    const auto filled_width = static_cast<int>(std::min(progress.fraction, 1.0) * bar_width);
    line += std::format("[{:#<{}}{: <{}}] ", "", filled_width, "", bar_width - filled_width);
  }
  line += std::format("{} {}", progress.steps, unit);
  if (progress.ess >= 0) line += std::format(", ESS {:.0f}", progress.ess);
  if (progress.seconds_left >= 0)
    line += std::format(", {:.0f} s left", std::ceil(progress.seconds_left));
  write_to_stderr(std::format("\r{}\x1b[K", line));
  is_progress_bar_visible_ = true;
}

void Terminal::clear_progress_bar() {
  if (is_progress_bar_visible_) write_to_stderr("\r\x1b[K");
  is_progress_bar_visible_ = false;
}

}  // namespace hastings::cli
