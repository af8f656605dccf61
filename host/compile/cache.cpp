#include "host/compile/cache.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <format>
#include <fstream>

#include "host/support/hash.hpp"

namespace hastings {

namespace fs = std::filesystem;

fs::path get_cache_directory() {
  const auto get_environment_path = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? fs::absolute(value) : fs::path();
  };
  if (fs::path directory = get_environment_path("HASTINGS_CACHE"); !directory.empty())
    return directory;
  if (const fs::path cache_home = get_environment_path("XDG_CACHE_HOME"); !cache_home.empty())
    return cache_home / "hastings";
  if (const fs::path home = get_environment_path("HOME"); !home.empty())
    return home / ".cache" / "hastings";
  throw SystemError(
      "HOME and XDG_CACHE_HOME are not set; set HASTINGS_CACHE to a directory for compiled models");
}

SystemError make_cache_error(const fs::filesystem_error& error) {
  return SystemError{std::format("cannot store the model in the cache: {}: {}",
                                 error.path1().string(), error.code().message())};
}

TemporaryDirectory::TemporaryDirectory() {
  const fs::path cache = get_cache_directory();
  std::error_code error;
  fs::create_directories(cache, error);
  std::string name = cache / "work-XXXXXX";
  if (error || mkdtemp(name.data()) == nullptr) {
    throw SystemError(std::format(
        "cannot write to the model cache {}: {}; set HASTINGS_CACHE to a writable directory",
        cache.string(), error ? error.message() : std::strerror(errno)));
  }
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path get_cached_directory(const std::string& name,
                              const std::function<void(const fs::path&)>& populate) try {
  fs::path directory = get_cache_directory() / name;
  std::error_code error;
  if (fs::exists(directory, error)) return directory;
  const TemporaryDirectory temporary;
  fs::create_directory(temporary / name);
  populate(temporary / name);
  // The rename fails if another run has created the directory, which then has the same contents.
  fs::rename(temporary / name, directory, error);
  return directory;
} catch (const fs::filesystem_error& exception) {
  throw make_cache_error(exception);
}

std::string_view get_embedded_headers_hash() {
  static const std::string hash = [] {
    std::string hashes;
    for (const EmbeddedFile& file : get_embedded_headers())
      hashes.append(file.path).append(compute_hash(file.text));
    return compute_hash(hashes);
  }();
  return hash;
}

fs::path get_header_directory() {
  return get_cached_directory(
      std::format("headers-{}", get_embedded_headers_hash()), [](const fs::path& directory) {
        for (const EmbeddedFile& file : get_embedded_headers()) {
          const fs::path path = directory / file.path;
          fs::create_directories(path.parent_path());
          if (!(std::ofstream(path) << file.text << std::flush)) {
            throw SystemError(
                std::format("cannot write {}: {}", path.string(), std::strerror(errno)));
          }
        }
      });
}

std::string get_file_identity(const fs::path& file) {
  return std::format("{} {} {}", fs::canonical(file).string(), fs::file_size(file),
                     fs::last_write_time(file).time_since_epoch().count());
}

}  // namespace hastings
