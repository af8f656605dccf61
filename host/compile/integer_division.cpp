#include "host/compile/integer_division.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <fstream>
#include <iomanip>
#include <map>
#include <optional>
#include <ranges>
#include <sstream>
#include <utility>
#include <vector>

#include "host/compile/compiler_log.hpp"

namespace hastings {
namespace {

struct Statement {
  DivisionSite site;
  std::string target;  ///< The variable that it assigns, if any.
  std::string expression;
};

/// Parses "[file:line:column] target = expression;", if the file is a user's.
std::optional<Statement> parse_statement(const std::string& text) {
  const std::size_t start = text.find_first_not_of(' ');
  const std::size_t end = text.find("] ");
  if (end == std::string::npos || text[start] != '[' || !text.ends_with(';')) return std::nullopt;
  const std::size_t column_colon = text.rfind(':', end);
  const std::size_t line_colon = text.rfind(':', column_colon - 1);
  if (line_colon == std::string::npos) return std::nullopt;
  Statement statement;
  statement.site.file = text.substr(start + 1, line_colon - start - 1);
  if (!is_user_file(statement.site.file)) return std::nullopt;
  char colon = 0;
  std::istringstream(text.substr(line_colon + 1)) >> statement.site.line >> colon >>
      statement.site.column;
  statement.expression = text.substr(end + 2, text.size() - end - 3);
  if (const std::size_t equals = statement.expression.find(" = "); equals != std::string::npos) {
    statement.target = statement.expression.substr(0, equals);
    statement.expression.erase(0, equals + 3);
  }
  return statement;
}

std::vector<std::string> split_operands(std::string expression) {
  std::ranges::replace_if(
      expression, [](char c) { return std::string_view("(),-").contains(c); }, ' ');
  std::istringstream words(expression);
  return std::views::istream<std::string>(words) | std::ranges::to<std::vector>();
}

std::string read_line(const DivisionSite& site) {
  return CompilerDiagnostic{site.file, site.line, {}}.read_source_line();
}

/// Returns true if `prefix`, the start of a line, ends directly inside a subscript, a cast to an
/// integer or `floor`.
bool is_in_integer_context(std::string_view prefix) {
  for (int depth = 0; !prefix.empty(); prefix.remove_suffix(1)) {
    depth += std::string_view(")]").contains(prefix.back()) ? 1 : 0;
    if (!std::string_view("([").contains(prefix.back()) || --depth >= 0) continue;
    if (std::ranges::any_of(std::array{"[", "int(", "int>(", "int)(", "floor(", ".row("},
                            [&](const char* opening) { return prefix.ends_with(opening); })) {
      return true;
    }
    // Parentheses that only group do not end the search, but those of a call do.
    if (prefix.size() > 1 && std::isalnum(static_cast<unsigned char>(prefix.end()[-2])) != 0)
      return false;
    depth = 0;
  }
  return false;
}

/// Returns the `/` operators that may be the division by `divisor` at `location`. GCC gives many
/// divisions by a constant the location of their statement, which is then searched.
std::vector<DivisionSite> find_operators(const DivisionSite& location, const std::string& divisor) {
  constexpr int max_line_count = 16;
  std::vector<DivisionSite> sites;
  for (DivisionSite site = location; site.line < location.line + max_line_count; ++site.line) {
    std::string line = read_line(site);
    line.erase(std::min(line.find("//"), line.size()));
    const bool is_exact = site == location && std::cmp_less(location.column - 1, line.size()) &&
                          line[location.column - 1] == '/';
    for (std::size_t i = 0; (i = line.find('/', i)) != std::string::npos; ++i) {
      site.column = static_cast<int>(i) + 1;
      const std::string_view prefix(line.data(), i);
      const std::size_t next = line.find_first_not_of(' ', i + 1);
      const std::string_view rest = std::string_view(line).substr(std::min(next, line.size()));
      const bool is_operator = !rest.starts_with('=') && !rest.starts_with('*') &&
                               !prefix.ends_with('*') && std::ranges::count(prefix, '"') % 2 == 0;
      const bool may_match = rest.find_first_of("0123456789") != 0 || rest.starts_with(divisor);
      if (is_operator && (is_exact ? site == location : may_match) &&
          !is_in_integer_context(prefix))
        sites.push_back(site);
    }
    if (is_exact || line.contains(';')) break;
  }
  return sites;
}

/// Returns true if `expression` converts its integer operands to real numbers.
bool is_real_use(std::string_view expression) {
  const auto starts_with = [&](std::string_view prefix) { return expression.starts_with(prefix); };
  constexpr std::array real_prefixes{
      "(double) ", "(float) ", "std::log",    "std::exp",
      "std::sqrt", "std::pow", "std::lgamma", "hastings::math::Scalar<"};
  constexpr std::array integer_prefixes{
      "hastings::kernels::", "hastings::math::",    "hastings::min<",      "hastings::max<",
      "hastings::integer",   "hastings::cholesky<", "hastings::operator<", "hastings::operator>",
      "hastings::operator=", "hastings::operator!", "hastings::select<"};
  if (std::ranges::any_of(real_prefixes, starts_with)) return true;
  return starts_with("hastings::") && std::ranges::none_of(integer_prefixes, starts_with) &&
         !expression.contains("_lpmf<");
}

/// Returns true if `statement` passes the truncation of an operand on to its target.
bool propagates_quotient(const Statement& statement) {
  const std::string& target = statement.target;
  const bool is_call = statement.expression.contains(" (");
  const bool is_address = statement.expression.contains('[') || statement.expression.contains('&');
  const bool is_comparison = statement.expression.find_first_of("<>=%") != std::string::npos;
  if (target.empty() || is_call || is_address || is_comparison) return false;
  const bool is_temporary =
      target[0] == '_' || (target.contains('.') && std::isdigit(target.back()) != 0);
  return is_temporary || read_line(statement.site).contains("auto " + target + " =");
}

}  // namespace

std::set<DivisionSite> find_real_valued_divisions(const std::string& gimple) {
  std::set<DivisionSite> sites;
  bool is_divisor_checked = false;
  std::string last_divisor;
  // The divisions that each variable's value depends on.
  std::map<std::string, std::vector<DivisionSite>> quotients;
  std::istringstream lines(gimple);
  for (std::string text; std::getline(lines, text);) {
    if (text == "}") quotients.clear();
    const std::optional<Statement> statement = parse_statement(text);
    if (!statement) continue;
    const auto& [site, target, expression] = *statement;
    if (expression.contains("__ubsan_handle_divrem")) is_divisor_checked = true;
    const std::vector<std::string> operands = split_operands(expression);
    std::vector<DivisionSite> sources;
    for (const std::string& operand : operands) {
      if (const auto found = quotients.find(operand); found != quotients.end())
        sources.append_range(found->second);
    }
    if (is_real_use(expression)) sites.insert_range(std::exchange(sources, {}));
    // `a / b * b` rounds down to a multiple on purpose.
    if (operands.size() == 3 && operands[1] == "*" && operands[2] == last_divisor) sources.clear();
    if (operands.size() == 3 && (operands[1] == "/" || operands[1] == "%")) {
      // The sanitizer checks every integer divisor that is not a constant.
      const bool is_integer = std::exchange(is_divisor_checked, false) ||
                              operands[2].find_first_not_of("0123456789") == std::string::npos;
      if (is_integer && operands[1] == "/") sources = find_operators(site, operands[2]);
      last_divisor = operands[2];
    }
    quotients.erase(target);
    if (!sources.empty() && propagates_quotient(*statement)) quotients[target] = std::move(sources);
  }
  return sites;
}

std::string insert_division_checks(const std::string& file, const std::set<DivisionSite>& sites) {
  std::ostringstream out;
  out << "#line 1 " << std::quoted(file) << '\n';
  std::ifstream source(file);
  int line_number = 0;
  for (std::string line; std::getline(source, line);) {
    ++line_number;
    for (const DivisionSite& site : sites | std::views::reverse) {
      if (site.file == file && site.line == line_number)
        line.insert(site.column - 1, "/ ::hastings::kernels::ExactDivision() ");
    }
    out << line << '\n';
  }
  return out.str();
}

}  // namespace hastings
