#include "host/compile/host_compiler.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <fstream>
#include <future>
#include <iomanip>
#include <optional>
#include <sstream>
#include <utility>

#include "host/compile/cache.hpp"
#include "host/compile/compiler_log.hpp"
#include "host/compile/integer_division.hpp"
#include "host/compile/source_check.hpp"
#include "host/compile/stack_usage.hpp"
#include "host/compile/toolchain.hpp"
#include "host/compile/warning_check.hpp"
#include "host/model/host_inspector.hpp"
#include "host/support/atomic_file.hpp"
#include "host/support/format.hpp"
#include "host/support/hash.hpp"
#include "host/support/large_stack.hpp"

namespace hastings {
namespace {

namespace fs = std::filesystem;

/// The sampling code and the inspection code are separate libraries, because a sanitizer applies to
/// a whole translation unit.
constexpr std::string_view sampling_prelude = R"(#include <hastings/kernels/cpu/model_entry.hpp>
#include <hastings/model.hpp>
)";
constexpr std::string_view inspection_prelude = R"(#define HASTINGS_NO_LANES
#define HASTINGS_INSPECTION_LIBRARY
#include <hastings/kernels/cpu/fault_handlers.hpp>
#include <hastings/kernels/cpu/exact_division.hpp>
#include <hastings/kernels/cpu/inspection_entry.hpp>
#include <hastings/model.hpp>
#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
)";

/// `statement` fills `*code` from the model `instance`.
std::string generate_entry_source(std::string_view statement) {
  return std::format(R"(#include <hastings/kernels/model/model_file.hpp>
extern "C" __attribute__((visibility("default"))) void {}(hastings::kernels::HostCode* code) {{
  static const hastings::kernels::FileModel instance{{}};
  {};
}}
)",
                     host_entry_name, statement);
}

/// Returns a hash of the contents of `files`, or an empty string if one cannot be read. Stored runs
/// record this value, so its definition must not change.
std::string compute_fingerprint(std::span<const std::string> files) {
  std::string hashes;
  for (const std::string& file : files) {
    const auto text = read_file(file);
    if (!text) return {};
    hashes += compute_hash(*text);
  }
  return compute_hash(hashes);
}

/// The cache record of a compiled library and its source files.
struct Manifest {
  explicit Manifest(const fs::path& file) {
    std::ifstream in(file);
    in >> fingerprint >> library_hash >> inspection_hash >> needs_large_stack >> local_bytes >>
        std::quoted(simd_blocker_location);
    for (std::string source; in >> std::quoted(source);) sources.push_back(source);
  }
  Manifest() = default;

  [[nodiscard]] std::string to_text() const {
    std::ostringstream out;
    out << fingerprint << '\n'
        << library_hash << '\n'
        << inspection_hash << '\n'
        << needs_large_stack << ' ' << local_bytes << '\n'
        << std::quoted(simd_blocker_location) << '\n';
    for (const std::string& source : sources) out << std::quoted(source) << '\n';
    return out.str();
  }

  [[nodiscard]] HostObject get_object() const {
    return {get_cache_directory() / (library_hash + ".so"),
            get_cache_directory() / (inspection_hash + ".inspection"),
            fingerprint,
            simd_blocker_location,
            sources,
            needs_large_stack,
            local_bytes};
  }

  [[nodiscard]] bool is_current() const {
    const HostObject object = get_object();
    return object.is_current() &&
           compute_hash(read_file(object.library).value_or("")) == library_hash &&
           compute_hash(read_file(object.inspection_library).value_or("")) == inspection_hash;
  }

  std::string fingerprint;
  std::string library_hash;
  std::string inspection_hash;
  bool needs_large_stack = false;
  std::size_t local_bytes = 0;
  std::string simd_blocker_location;
  std::vector<std::string> sources;
};

ModelError make_compile_error(const std::vector<CompilerDiagnostic>& diagnostics,
                              const std::string& log) {
  constexpr std::size_t max_error_count = 3;
  std::vector<std::string> messages;
  std::vector<std::string> locations;
  for (const CompilerDiagnostic& diagnostic : diagnostics) {
    if (!diagnostic.is_error || messages.size() == max_error_count) continue;
    const bool is_cascaded = !messages.empty() && diagnostic.file.empty();
    if (is_cascaded || std::ranges::contains(locations, diagnostic.get_location())) continue;
    locations.push_back(diagnostic.get_location());
    messages.push_back(diagnostic.format_with_source());
  }
  if (messages.empty()) messages.push_back(std::format("{:.1000}", log));
  return ModelError{std::format("the model does not compile:\n{}", join(messages, "\n"))};
}

void throw_if_any(const std::vector<CompilerDiagnostic>& errors) {
  if (!errors.empty()) throw make_compile_error(errors, "");
}

/// Builds `sampling.so` and `inspection.so` in a directory.
class LibraryBuilder {
 public:
  LibraryBuilder(const Toolchain& toolchain, const fs::path& model, Precision precision,
                 const TemporaryDirectory& directory)
      : toolchain_(toolchain), model_(model), precision_(precision), directory_(directory) {}

  /// Tries each `kernels::Path`, fastest first, and keeps the first that compiles.
  Manifest build_libraries() {
    Manifest manifest;
    // Off the plain path the inspection code is the same, so it is compiled once.
    std::optional<ProcessResult> inspection;
    for (const std::string_view path : {"lanes", "scalar", "plain"}) {
      std::future<ProcessResult> pending_inspection;
      if (path != "scalar") {
        inspection_path_ = path;
        is_permissive_ = false;
        pending_inspection =
            std::async(std::launch::async, [this] { return compile_inspection(model_); });
      }
      ProcessResult result = compile_sampling(path);
      if (pending_inspection.valid()) inspection = pending_inspection.get();
      if (result.status == 0) {
        if (inspection.value().status != 0 && !std::exchange(is_permissive_, true))
          inspection = compile_inspection(model_);
        result = inspection.value();
      }
      const std::vector<CompilerDiagnostic> diagnostics = parse_compiler_log(result.output);
      if (result.status == 0) {
        throw_if_any(find_warned_mistakes(diagnostics));
        break;
      }
      if (path == "plain") throw make_compile_error(diagnostics, result.output);
      const auto first_error =
          std::ranges::find_if(diagnostics, [](const CompilerDiagnostic& diagnostic) {
            return diagnostic.is_error && !diagnostic.file.empty();
          });
      manifest.simd_blocker_location =
          first_error != diagnostics.end() ? first_error->get_location() : model_.string();
    }
    manifest.sources = parse_dependencies(read_output("model.d"));
    std::erase(manifest.sources, model_.string());
    manifest.sources.insert(manifest.sources.begin(), model_);
    throw_if_any(find_source_mistakes(manifest.sources));
    add_division_checks();
    measure_stack_usage(manifest);
    manifest.fingerprint = compute_fingerprint(manifest.sources);
    manifest.library_hash = compute_hash(read_output("sampling.so"));
    manifest.inspection_hash = compute_hash(read_output("inspection.so"));
    return manifest;
  }

 private:
  [[nodiscard]] std::string read_output(const char* name) const {
    return read_file(directory_ / name).value_or("");
  }

  /// Writes `name`.so and `name`.su.
  [[nodiscard]] ProcessResult compile_library(const std::string& name, std::string_view statement,
                                              std::vector<std::string> arguments) const {
    const fs::path entry = directory_ / (name + "_entry.cpp");
    write_file_atomically(entry, generate_entry_source(statement));
    const fs::path object = directory_ / (name + ".o");
    arguments.insert(arguments.end(),
                     {entry, "-Werror=return-type", "-fstack-usage", "-c", "-o", object});
    ProcessResult compilation = toolchain_.run_compiler(arguments);
    if (compilation.status != 0) return compilation;
    // Linking separately omits the sanitizer's run-time library, and -Bsymbolic-functions selects
    // the model's own handlers even in a process that has it. Without -soname, gold records the
    // temporary path.
    std::vector<std::string> link_arguments{object,
                                            "-shared",
                                            "-Wl,-z,defs,-Bsymbolic-functions,-soname,model.so",
                                            "-o",
                                            directory_ / (name + ".so"),
                                            "-fuse-ld=gold"};
    // gold takes half the time of the default linker, but may not be installed.
    if (toolchain_.run_compiler(link_arguments).status == 0) return compilation;
    link_arguments.pop_back();
    ProcessResult link = toolchain_.run_compiler(link_arguments);
    return link.status == 0 ? compilation : link;
  }

  [[nodiscard]] ProcessResult compile_sampling(std::string_view path) const {
    return compile_library(
        "sampling",
        std::format("*code = hastings::kernels::make_sampling_code<hastings::kernels::Path::{}, "
                    "{}>(instance)",
                    path, precision_ == Precision::f32 ? "float" : "double"),
        {"-include", toolchain_.get_precompiled_header(sampling_prelude, "-g0"), "-include", model_,
         "-MMD", "-MT", "model", "-MF", directory_ / "model.d"});
  }

  /// `source` is the model file or an instrumented copy.
  [[nodiscard]] ProcessResult compile_inspection(const fs::path& source) const {
    std::vector<std::string> arguments{
        "-include", toolchain_.get_precompiled_header(inspection_prelude, "-g1"), "-iquote",
        model_.parent_path(), "-fsanitize=bounds-strict,integer-divide-by-zero",
        "-fno-sanitize-recover=all",
        "-fdump-tree-gimple-lineno=" + (directory_ / "inspection.gimple").string(),
        // addr2line 2.40 reports the wrong file for some lines of DWARF 5.
        "-gdwarf-4",
        // The library must not depend on the temporary directory, because its hash is its name.
        std::format("-fdebug-prefix-map={}=/hastings/kernels/", (directory_ / "").string()),
        // Each check must keep its own line, and must not be removed as unreachable.
        "-g1", "-fno-crossjumping", "-fno-tree-tail-merge", "-fno-aggressive-loop-optimizations"};
    arguments.append_range(mistake_warning_flags);
    if (is_permissive_) arguments.insert(arguments.end(), {"-include", "xsimd/xsimd.hpp"});
    arguments.insert(arguments.end(), {"-include", source});
    return compile_library(
        "inspection",
        std::format("code->inspection = hastings::kernels::make_inspection_functions<"
                    "hastings::kernels::Path::{}, hastings::math::Checks::{}>(instance)",
                    inspection_path_, is_permissive_ ? "values" : "conversions"),
        std::move(arguments));
  }

  /// Compiles the inspection code again if the model uses an integer quotient as a real number, so
  /// that it is an error only if there is a remainder. An included file cannot be instrumented, so
  /// there it is always an error.
  void add_division_checks() const {
    const std::set<DivisionSite> sites =
        find_real_valued_divisions(read_output("inspection.gimple"));
    if (sites.empty()) return;
    for (const DivisionSite& site : sites) {
      if (site.file != model_)
        throw_if_any({{site.file, site.line, format_integer_division_error("this")}});
    }
    write_file_atomically(directory_ / "checked_model.hpp", insert_division_checks(model_, sites));
    const ProcessResult result = compile_inspection(directory_ / "checked_model.hpp");
    if (result.status != 0)
      throw make_compile_error(parse_compiler_log(result.output), result.output);
  }

  void measure_stack_usage(Manifest& manifest) const {
    const StackUsage sampling(read_output("sampling.su"));
    const StackUsage inspection(read_output("inspection.su"));
    manifest.needs_large_stack = sampling.needs_large_stack() || inspection.needs_large_stack();
    manifest.local_bytes = inspection.max_frame_bytes;
    const std::size_t frame_bytes = std::max(sampling.max_frame_bytes, inspection.max_frame_bytes);
    if (frame_bytes <= max_model_stack_bytes) return;
    throw ModelError(std::format(
        "the local arrays of the model {} take {} MiB on each thread, and the limit is {} MiB. "
        "Each element holds up to 64 chains; make the arrays smaller, or use std::vector",
        model_.string(), frame_bytes >> 20, max_model_stack_bytes >> 20));
  }

  const Toolchain& toolchain_;
  const fs::path& model_;
  Precision precision_;
  const TemporaryDirectory& directory_;
  std::string_view inspection_path_;
  /// Set if the inspection code does not compile otherwise. `Checks::conversions` makes a call such
  /// as std::abs(y[i]) ambiguous, and a model may rely on a header that only xsimd includes.
  bool is_permissive_ = false;
};

}  // namespace

bool HostObject::is_current() const {
  return !sources.empty() && compute_fingerprint(sources) == fingerprint;
}

HostObject compile_for_host(const fs::path& model, Precision precision) try {
  const Toolchain toolchain;
  const std::string model_hash = compute_fingerprint(std::array{model.string()});
  const std::string key =
      compute_hash(std::format("{} {} {} {}", toolchain.get_cache_key(), model.string(), model_hash,
                               static_cast<int>(precision)));
  const fs::path manifest_file = get_cache_directory() / (key + ".manifest");
  if (const Manifest cached(manifest_file); cached.is_current()) return cached.get_object();

  const TemporaryDirectory build_directory;
  const auto start_time = fs::last_write_time(build_directory / ".");
  const Manifest manifest =
      LibraryBuilder(toolchain, model, precision, build_directory).build_libraries();
  fs::rename(build_directory / "sampling.so", manifest.get_object().library);
  fs::rename(build_directory / "inspection.so", manifest.get_object().inspection_library);
  // Do not cache the manifest if a source was modified during compilation, because the fingerprint
  // may then not match what the compiler read.
  const auto was_edited = [&](const std::string& source) {
    const auto write_time = fs::last_write_time(source);
    return write_time > start_time && write_time <= fs::file_time_type::clock::now();
  };
  if (std::ranges::none_of(manifest.sources, was_edited)) {
    write_file_atomically(build_directory / "manifest", manifest.to_text());
    fs::rename(build_directory / "manifest", manifest_file);
  }
  return manifest.get_object();
} catch (const fs::filesystem_error& error) {
  throw make_cache_error(error);
}

}  // namespace hastings
