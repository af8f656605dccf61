#include "host/support/cgroup.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <format>
#include <fstream>
#include <limits>
#include <ranges>

namespace hastings {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> split_fields(std::string_view text, char separator) {
  return std::views::split(text, separator) | std::ranges::to<std::vector<std::string>>();
}

std::vector<std::string> read_lines(const fs::path& file) {
  std::vector<std::string> lines;
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// Reads the numbers at the start of `file`, so `max 100000` gives none.
std::vector<double> read_numbers(const fs::path& file) {
  std::ifstream stream(file);
  return std::views::istream<double>(stream) | std::ranges::to<std::vector>();
}

/// Returns 0 if `file` does not start with a number.
double read_number(const fs::path& file) {
  const std::vector<double> numbers = read_numbers(file);
  return numbers.empty() ? 0 : numbers.front();
}

/// Counts the CPUs in a list such as `0-3,8`.
int read_cpuset_size(const fs::path& file) {
  std::ifstream stream(file);
  int count = 0;
  for (int first = 0; stream >> first; stream.ignore()) {
    int last = first;
    if (stream.peek() == '-') stream.ignore() >> last;
    count += last - first + 1;
  }
  return count;
}

/// Decodes the octal escapes of mountinfo, such as `\040` for a space.
std::string unescape_mount_path(std::string path) {
  constexpr std::size_t escape_length = 4;
  for (std::size_t i = 0; i + escape_length <= path.size(); ++i) {
    if (path[i] != '\\') continue;
    unsigned char code = 0;
    std::from_chars(&path[i + 1], &path[i + escape_length], code, 8);
    path.replace(i, escape_length, 1, static_cast<char>(code));
  }
  return path;
}

struct CgroupMount {
  fs::path cgroup;  ///< The cgroup that appears at `directory`.
  fs::path directory;
  bool is_version_2;
  std::vector<std::string> options;  ///< In version 1, these include the controllers.
};

/// A line of mountinfo is `ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS`.
std::vector<CgroupMount> read_cgroup_mounts(const fs::path& root) {
  constexpr std::size_t min_field_count = 10;
  std::vector<CgroupMount> mounts;
  for (const std::string& line : read_lines(root / "proc/self/mountinfo")) {
    const std::vector<std::string> fields = split_fields(line, ' ');
    if (fields.size() < min_field_count) continue;
    const std::string& type = fields[fields.size() - 3];
    if (type != "cgroup" && type != "cgroup2") continue;
    mounts.push_back({unescape_mount_path(fields[3]),
                      root / fs::path(unescape_mount_path(fields[4])).relative_path(),
                      type == "cgroup2", split_fields(fields.back(), ',')});
  }
  return mounts;
}

/// Returns the directories of the process's cgroups and their ancestors. A line of
/// /proc/self/cgroup is `ID:CONTROLLERS:PATH`, with no controllers in version 2.
std::vector<fs::path> list_cgroup_directories(const fs::path& root) {
  const std::vector<CgroupMount> mounts = read_cgroup_mounts(root);
  std::vector<fs::path> directories;
  for (const std::string& line : read_lines(root / "proc/self/cgroup")) {
    const std::vector<std::string> fields = split_fields(line, ':');
    if (fields.size() < 3) continue;
    const std::vector<std::string> controllers = split_fields(fields[1], ',');
    const fs::path cgroup = line.substr(fields[0].size() + fields[1].size() + 2);
    for (const CgroupMount& mount : mounts) {
      const bool is_same_hierarchy =
          controllers.empty() ? mount.is_version_2
                              : std::ranges::contains(mount.options, controllers.front());
      const fs::path relative = cgroup.lexically_relative(mount.cgroup);
      if (!is_same_hierarchy || relative.empty() || *relative.begin() == "..") continue;
      directories.push_back(mount.directory);
      for (const fs::path& component : relative) {
        if (component != ".") directories.push_back(directories.back() / component);
      }
    }
  }
  return directories;
}

/// Paths are ambiguous between cgroup namespaces, so this uses the boot ID and the inode.
std::string get_cgroup_id(const fs::path& root, const fs::path& directory) {
  std::string boot_id;
  std::ifstream(root / "proc/sys/kernel/random/boot_id") >> boot_id;
  struct stat status{};
  ::stat(directory.c_str(), &status);
  return std::format("[{} {} {}]", boot_id, status.st_dev, status.st_ino);
}

}  // namespace

CgroupLimits read_cgroup_limits(const fs::path& root) {
  CgroupLimits limits;
  for (const fs::path& directory : list_cgroup_directories(root)) {
    const auto add_limit = [&](std::vector<CgroupLimit>& list, double value) {
      if (value > 0) list.push_back({value, get_cgroup_id(root, directory)});
    };
    const auto add_quota = [&](double quota, double period) {
      if (period > 0) add_limit(limits.cpu_counts, quota / period);
    };
    // Version 2.
    add_limit(limits.memory_bytes, read_number(directory / "memory.max"));
    if (const auto numbers = read_numbers(directory / "cpu.max"); numbers.size() == 2)
      add_quota(numbers[0], numbers[1]);
    add_limit(limits.cpu_counts, read_cpuset_size(directory / "cpuset.cpus.effective"));
    // Version 1, where no limit is a quota of -1 and a memory size near 2^63.
    add_limit(limits.memory_bytes, read_number(directory / "memory.limit_in_bytes"));
    add_quota(read_number(directory / "cpu.cfs_quota_us"),
              read_number(directory / "cpu.cfs_period_us"));
    add_limit(limits.cpu_counts, read_cpuset_size(directory / "cpuset.effective_cpus"));
  }
  return limits;
}

double get_limit_per_process(const std::vector<CgroupLimit>& limits,
                             const ProcessGroup& processes) {
  std::string local_ids;
  for (const CgroupLimit& limit : limits) local_ids += limit.cgroup_id;
  const std::vector<std::string> ids_by_rank = processes.gather_bytes(std::move(local_ids));
  double smallest = std::numeric_limits<double>::infinity();
  for (const CgroupLimit& limit : limits) {
    const auto process_count = std::ranges::count_if(
        ids_by_rank, [&](const std::string& ids) { return ids.contains(limit.cgroup_id); });
    smallest = std::min(smallest, limit.value / static_cast<double>(process_count));
  }
  return smallest;
}

}  // namespace hastings
