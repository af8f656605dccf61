#include "host/compile/source_check.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <format>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>

#include "host/model/host_inspector.hpp"
#include "host/support/atomic_file.hpp"

namespace hastings {
namespace {

struct Token {
  [[nodiscard]] bool is_one_of(std::initializer_list<std::string_view> texts) const {
    return std::ranges::contains(texts, text);
  }
  [[nodiscard]] bool ends_statement() const { return is_one_of({";", "{", "}"}); }

  std::string text;
  const std::string* file = nullptr;
  int line = 0;
  /// Whether it is in a preprocessor directive or a conditional block, and so may not be compiled.
  bool is_conditional = false;
};

/// Rules may look this many tokens before and after any token of a file.
constexpr std::size_t padding_token_count = 3;

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Returns the length of the token, comment or whitespace character that starts `text`.
std::size_t measure_token(std::string_view text) {
  const auto get_length_through = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return get_length_through("*/");
  std::size_t length = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0] && text[length] != '\n')
      length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
  }
  const auto is_digit = [&](std::size_t i) {
    return i < text.size() && std::isdigit(static_cast<unsigned char>(text[i])) != 0;
  };
  const bool is_number = is_digit(0) || (text[0] == '.' && is_digit(1));
  if (!is_number && !is_word_character(text[0]))
    return std::string_view("+-*/=!<>").contains(text[0]) && text.substr(1, 1) == "=" ? 2 : 1;
  const auto continues_number = [&](char c) {
    return c == '.' || c == '\'' ||
           ((c == '-' || c == '+') && std::string_view("eEpP").contains(text[length - 1]));
  };
  while (length < text.size() &&
         (is_word_character(text[length]) || (is_number && continues_number(text[length])))) {
    ++length;
  }
  return length;
}

std::vector<Token> tokenize_files(std::span<const std::string> files) {
  std::vector<Token> tokens(padding_token_count, {";"});
  for (const std::string& file : files) {
    const std::string source = read_file(file).value_or("");
    int line = 1;
    int directive_line = 0;
    int conditional_depth = 0;
    for (std::string_view rest = source; !rest.empty();) {
      const std::string_view text = rest.substr(0, measure_token(rest));
      rest.remove_prefix(text.size());
      if (text == "#") directive_line = line;
      if (text == "\\" && directive_line == line) ++directive_line;
      if (tokens.back().text == "#")
        conditional_depth += text.starts_with("if") ? 1 : text == "endif" ? -1 : 0;
      if (std::isspace(static_cast<unsigned char>(text[0])) == 0 && !text.starts_with("//") &&
          !text.starts_with("/*")) {
        tokens.push_back(
            {std::string(text), &file, line, conditional_depth > 0 || line <= directive_line});
      }
      line += static_cast<int>(std::ranges::count(text, '\n'));
    }
    tokens.insert(tokens.end(), padding_token_count, {";"});
  }
  return tokens;
}

void find_unread_densities(const std::vector<Token>& tokens,
                           std::vector<CompilerDiagnostic>& errors) {
  std::map<std::string, const Token*> density_variables;
  std::set<std::string> read_names;
  const Token* target = nullptr;  // The variable that the current statement assigns.
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const Token& previous = tokens[i - 1];
    if (token.ends_statement()) {
      target = nullptr;
    } else if (target == nullptr && tokens[i + 1].is_one_of({"=", "+=", "-="}) &&
               is_word_character(token.text[0]) &&
               !previous.is_one_of({"&", "*", ".", "(", "[", "return"}) &&
               !(previous.text == ">" && tokens[i - 2].text == "-")) {
      target = &token;
    } else if (target == nullptr || token.text != target->text) {
      read_names.insert(token.text);
      const bool is_density =
          std::ranges::any_of(std::array{"_lpdf", "_lpmf", "_lcdf", "_lccdf"},
                              [&](const char* suffix) { return token.text.ends_with(suffix); });
      if (is_density && target != nullptr && !token.is_conditional)
        density_variables.try_emplace(target->text, target);
    }
  }
  for (const auto& [name, token] : density_variables) {
    if (read_names.contains(name)) continue;
    errors.push_back({*token->file, token->line,
                      std::format("the log density in {0} is never used. Add it to the model with "
                                  "m += {0} or m.prior({0}), or remove it",
                                  name)});
  }
}

std::optional<long> parse_integer(std::string_view text) {
  long value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Returns true if `tokens[index]` is in a subscript, or follows an integer type in
/// its statement.
bool is_in_integer_context(const std::vector<Token>& tokens, std::size_t index) {
  for (int depth = 0; !tokens[--index].ends_statement();) {
    const Token& token = tokens[index];
    if (token.is_one_of({")", "]"})) ++depth;
    if (token.is_one_of({"(", "["}) && depth > 0) {
      --depth;
    } else if (depth == 0 && token.is_one_of({"[", "int", "long", "unsigned", "size_t"})) {
      return true;
    }
  }
  return false;
}

void find_constant_divisions(const std::vector<Token>& tokens,
                             std::vector<CompilerDiagnostic>& errors) {
  // The value of each name that is declared once, as an integer constant.
  std::map<std::string, std::optional<long>> constants;
  for (std::size_t i = padding_token_count; i + padding_token_count < tokens.size(); ++i) {
    if (!tokens[i - 1].is_one_of({"int", "auto", "double", "float", "&", ">"})) continue;
    const bool is_constant = tokens[i - 2].is_one_of({"const", "constexpr"}) &&
                             tokens[i - 1].is_one_of({"int", "auto"}) &&
                             tokens[i + 1].text == "=" && tokens[i + 3].is_one_of({";", ","});
    const auto [entry, is_new] = constants.try_emplace(tokens[i].text);
    entry->second = is_new && is_constant ? parse_integer(tokens[i + 2].text) : std::nullopt;
  }
  for (std::size_t i = padding_token_count; i + padding_token_count < tokens.size(); ++i) {
    if (tokens[i].text != "/" || tokens[i].is_conditional) continue;
    const std::optional<long> dividend = parse_integer(tokens[i - 1].text);
    std::optional<long> divisor = parse_integer(tokens[i + 1].text);
    if (!divisor && !tokens[i + 2].is_one_of({".", "(", "[", ":"}))
      divisor = constants[tokens[i + 1].text];
    // In `x * 1 / 2`, the dividend is the product.
    const bool is_product =
        tokens[i - 2].is_one_of({"*", "/", "%", ")"}) ||
        (tokens[i - 2].is_one_of({"-", "+"}) && tokens[i - 3].is_one_of({"*", "/"}));
    if (!dividend || !divisor || *divisor == 0 || *dividend % *divisor == 0 || is_product ||
        is_in_integer_context(tokens, i)) {
      continue;
    }
    errors.push_back(
        {*tokens[i].file, tokens[i].line,
         format_integer_division_error(tokens[i - 1].text + " / " + tokens[i + 1].text)});
  }
}

}  // namespace

std::vector<CompilerDiagnostic> find_source_mistakes(std::span<const std::string> files) {
  const std::vector<Token> tokens = tokenize_files(files);
  std::vector<CompilerDiagnostic> errors;
  find_unread_densities(tokens, errors);
  find_constant_divisions(tokens, errors);
  return errors;
}

}  // namespace hastings
