// String utilities for names and cells.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hastings::data_files {

/// Stores a sequence of strings in one buffer, which avoids an allocation per cell.
class PackedStrings {
 public:
  void push_back(std::string_view text) {
    characters_.append(text);
    end_offsets_.push_back(static_cast<std::uint32_t>(characters_.size()));
  }

  void clear() {
    characters_.clear();
    end_offsets_.clear();
  }

  /// Returns true if any of the strings contains `character`.
  [[nodiscard]] bool contains(char character) const { return characters_.contains(character); }

  [[nodiscard]] std::size_t size() const { return end_offsets_.size(); }

  /// Returns an empty string if `index` is out of range, so a short row reads as empty cells.
  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    if (index >= size()) return {};
    const std::size_t begin = index == 0 ? 0 : end_offsets_[index - 1];
    return {characters_.data() + begin, end_offsets_[index] - begin};
  }

 private:
  std::string characters_;
  std::vector<std::uint32_t> end_offsets_;
};

inline constexpr std::string_view no_break_space = "\xC2\xA0";

/// Removes leading and trailing spaces, tabs and no-break spaces.
std::string_view trim_whitespace(std::string_view text);

/// Folds ASCII letters only, so that the result does not depend on the locale.
bool equals_ignoring_case(std::string_view left, std::string_view right);

/// Quotes `text` for an error message, truncating long text and escaping unprintable characters.
std::string quote_text(std::string_view text);

}  // namespace hastings::data_files
