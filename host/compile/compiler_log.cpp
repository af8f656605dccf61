#include "host/compile/compiler_log.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#include <fstream>
#include <optional>
#include <sstream>

#include "host/compile/cache.hpp"

namespace hastings {
namespace {

/// Parses "file:line:column: message".
std::optional<CompilerDiagnostic> parse_diagnostic_line(const std::string& text) {
  for (std::size_t colon = text.find(':'); colon != std::string::npos;
       colon = text.find(':', colon + 1)) {
    CompilerDiagnostic diagnostic;
    const auto [end, error] =
        std::from_chars(&text[colon + 1], text.data() + text.size(), diagnostic.line);
    const std::size_t separator = text.find(": ", colon);
    if (error != std::errc() || *end != ':' || separator == std::string::npos) continue;
    diagnostic.file = text.substr(0, colon);
    diagnostic.message = text.substr(separator + 2);
    return diagnostic;
  }
  return std::nullopt;
}

/// Tests the generated subdirectories only, because the user's files may also be in the cache
/// directory.
bool is_generated(const std::string& file) {
  const auto has_cache_prefix = [&](const char* prefix) {
    return file.starts_with((get_cache_directory() / prefix).string());
  };
  return has_cache_prefix("headers-") || has_cache_prefix("prelude-") ||
         (has_cache_prefix("work-") && file.ends_with("entry.cpp"));
}

/// Removes the namespaces and template arguments of the library's types, which can be pages long.
std::string simplify_type_names(std::string message) {
  for (const auto& [open, close] : {std::pair{" [with ", ']'}, std::pair{" {aka ", '}'}}) {
    for (std::size_t position = 0; (position = message.find(open)) != std::string::npos;) {
      message.erase(position, message.find(close, position) - position + 1);
    }
  }
  for (std::size_t position = 0;
       (position = message.find("hastings::", position)) != std::string::npos;) {
    const std::size_t end = std::min(message.find_first_of("<('& ,", position), message.size());
    message.erase(position, message.rfind("::", end) + 2 - position);
    position = message.find_first_of("<('& ,", position);
    if (position == std::string::npos || message[position] != '<') continue;
    std::size_t arguments_end = position + 1;
    for (int depth = 1; depth > 0 && arguments_end < message.size(); ++arguments_end) {
      depth += message[arguments_end] == '<' ? 1 : message[arguments_end] == '>' ? -1 : 0;
    }
    message.erase(position, arguments_end - position);
  }
  return message;
}

}  // namespace

bool is_user_file(const std::string& file) {
  // The compiler's pseudo-files have names such as <command-line>.
  return !file.empty() && !file.starts_with('<') && !is_generated(file) &&
         !file.contains("/include/c++/") && !file.starts_with("/usr/include/") &&
         !file.contains("/lib/gcc/");
}

std::string CompilerDiagnostic::get_location() const {
  return file.empty() ? "" : std::format("{}:{}", file, line);
}

std::string CompilerDiagnostic::read_source_line() const {
  std::ifstream source(file);
  std::string text;
  for (int line_index = 0; line_index < line; ++line_index) std::getline(source, text);
  return text;
}

std::string CompilerDiagnostic::format_with_source() const {
  if (file.empty()) return message;
  return std::format("{}: {}\n{:>6} | {}", get_location(), message, line, read_source_line());
}

std::vector<CompilerDiagnostic> parse_compiler_log(std::string_view log) {
  std::vector<CompilerDiagnostic> diagnostics;
  std::optional<CompilerDiagnostic> instantiation_point;
  std::istringstream lines{std::string(log)};
  for (std::string text; std::getline(lines, text);) {
    if (text.contains(": In instantiation of ")) instantiation_point.reset();
    std::optional<CompilerDiagnostic> parsed = parse_diagnostic_line(text);
    if (!parsed) continue;
    if (parsed->message.contains("required from")) {
      if (!instantiation_point && is_user_file(parsed->file)) instantiation_point = parsed;
      continue;
    }
    for (const std::string_view severity : {"error: ", "fatal error: ", "warning: "}) {
      if (!parsed->message.starts_with(severity)) continue;
      CompilerDiagnostic diagnostic =
          is_user_file(parsed->file) ? *parsed : instantiation_point.value_or(CompilerDiagnostic{});
      diagnostic.message = simplify_type_names(parsed->message.substr(severity.size()));
      if (!is_user_file(parsed->file)) diagnostic.library_file = parsed->file;
      diagnostic.is_error = severity != "warning: ";
      diagnostics.push_back(std::move(diagnostic));
    }
  }
  return diagnostics;
}

std::vector<std::string> parse_dependencies(std::string_view rule) {
  std::vector<std::string> files(1);
  for (std::size_t position = rule.find(": ") + 1; position < rule.size(); ++position) {
    const std::string_view pair = rule.substr(position, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++position];
    } else if (pair == "\\\n" || rule[position] == ' ' || rule[position] == '\n') {
      files.emplace_back();
    } else {
      files.back() += rule[position];
    }
  }
  std::erase_if(files, [](const std::string& file) { return !is_user_file(file); });
  return files;
}

}  // namespace hastings
