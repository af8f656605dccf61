#include "host/support/text.hpp"

#include <gtest/gtest.h>

namespace hastings::support_tests {

TEST(Text, PreservesValidCharacters) { EXPECT_EQ(make_printable("θ 温度 🎲"), "θ 温度 🎲"); }

TEST(Text, EscapesEveryKindOfInvalidByte) {
  EXPECT_EQ(escape_invalid_utf8("caf\xe9"), R"(caf\xe9)");
  EXPECT_EQ(escape_invalid_utf8("\x80!"), R"(\x80!)");
  EXPECT_EQ(escape_invalid_utf8("\xc0\xaf"), R"(\xc0\xaf)") << "overlong";
  EXPECT_EQ(escape_invalid_utf8("\xed\xa0\x80"), R"(\xed\xa0\x80)") << "a surrogate";
  EXPECT_EQ(escape_invalid_utf8("\xf4\x90\x80\x80"), R"(\xf4\x90\x80\x80)") << "beyond Unicode";
}

TEST(Text, EscapesControlCharacters) {
  EXPECT_EQ(make_printable("\x1b[2J\n\x7f\xc2\x9b"), R"(\x1b[2J\x0a\x7f\xc2\x9b)");
}

TEST(Text, MeasuresAndTruncatesByCharacter) {
  EXPECT_EQ(get_display_width(""), 0U);
  EXPECT_EQ(get_display_width("θ温度"), 5U);
  EXPECT_EQ(get_first_characters("θ温度", 2), "θ温");
}

}  // namespace hastings::support_tests
