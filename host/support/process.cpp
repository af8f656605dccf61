#include "host/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <format>
#include <hastings/error.hpp>
#include <sstream>

namespace hastings {

std::filesystem::path find_program(const std::string& name) {
  const auto is_executable = [](const std::filesystem::path& file) {
    return access(file.c_str(), X_OK) == 0;
  };
  if (name.contains('/')) return is_executable(name) ? name : "";
  const char* search_path = std::getenv("PATH");
  std::istringstream directories(search_path != nullptr ? search_path
                                                        : "/usr/local/bin:/usr/bin:/bin");
  for (std::string directory; std::getline(directories, directory, ':');) {
    if (auto file = std::filesystem::path(directory) / name; is_executable(file)) return file;
  }
  return {};
}

ProcessResult run_program(const std::vector<std::string>& arguments) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  std::string locale = "LC_ALL=C";
  std::vector<char*> environment{locale.data()};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("LC_ALL=")) environment.push_back(*variable);
  }
  environment.push_back(nullptr);

  const auto make_spawn_error = [&](int error_number) {
    return SystemError(
        std::format("cannot run {}: {}", arguments.front(), std::strerror(error_number)));
  };
  std::array<int, 2> pipe_fds{};
  if (pipe2(pipe_fds.data(), O_CLOEXEC) != 0) throw make_spawn_error(errno);
  const auto [read_fd, write_fd] = pipe_fds;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, write_fd, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, write_fd, STDERR_FILENO);
  pid_t child_pid = 0;
  const int spawn_error =
      posix_spawnp(&child_pid, argv[0], &actions, nullptr, argv.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  close(write_fd);

  ProcessResult result;
  constexpr std::size_t buffer_bytes = 4096;
  std::array<char, buffer_bytes> buffer{};
  for (ssize_t byte_count = 0; (byte_count = read(read_fd, buffer.data(), buffer.size())) != 0;) {
    if (byte_count > 0) result.output.append(buffer.data(), byte_count);
    if (byte_count < 0 && errno != EINTR) break;
  }
  close(read_fd);
  if (spawn_error != 0) throw make_spawn_error(spawn_error);
  int status = 0;
  while (waitpid(child_pid, &status, 0) < 0 && errno == EINTR) {
  }
  constexpr int signal_status_offset = 128;
  result.status =
      WIFSIGNALED(status) ? signal_status_offset + WTERMSIG(status) : WEXITSTATUS(status);
  return result;
}

}  // namespace hastings
