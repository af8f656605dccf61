// Parses compiler output, and maps its diagnostics to lines of the user's files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hastings {

struct CompilerDiagnostic {
  /// Returns "model.hpp:12: message", followed by that source line.
  [[nodiscard]] std::string format_with_source() const;
  /// Returns "model.hpp:12", or an empty string if `file` is empty.
  [[nodiscard]] std::string get_location() const;
  [[nodiscard]] std::string read_source_line() const;

  std::string file;  ///< Empty if the diagnostic has no location in the user's files.
  int line = 0;
  std::string message;
  bool is_error = true;
  std::string library_file{};  ///< The header that the compiler named, if it is not the user's.
};

/// Returns false for a system header, one of Hastings' headers, and generated source.
bool is_user_file(const std::string& file);

/// Returns the errors and warnings in `log`. One in a library or system header gets the location of
/// the user's line that instantiated the template.
std::vector<CompilerDiagnostic> parse_compiler_log(std::string_view log);

/// Returns the user's files among the prerequisites of the Makefile `rule`. Relative paths stay
/// relative, because the same flags select a different file in another working directory.
std::vector<std::string> parse_dependencies(std::string_view rule);

}  // namespace hastings
