#include <gtest/gtest.h>

// RapidCheck uses std::aligned_storage, which C++23 deprecates.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>
#pragma GCC diagnostic pop

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <map>
#include <span>
#include <sstream>

#include "host/support/format.hpp"
#include "tests/data/files.hpp"

namespace hastings::data_tests {
namespace {

/// Uses a fixed seed, so that a failure is reproducible.
void check_property(const auto& property) {
  rc::detail::TestParams settings;
  settings.seed = 1953;
  settings.maxSuccess = 300;
  rc::detail::TestListenerAdapter listener;
  const auto result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata{}, settings, listener);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << report.str();
}

/// Returns an index below `limit`. The other generators use it, because each additional RapidCheck
/// generator type is slow to compile.
std::size_t generate_index(std::size_t limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, limit));
}

std::string generate_choice(const Strings& choices) {
  return choices[generate_index(choices.size())];
}

Values generate_values(std::size_t count) {
  Values values(count);
  for (double& value : values) {
    value = std::ldexp(*rc::gen::arbitrary<double>(), static_cast<int>(generate_index(200)) - 150);
  }
  return values;
}

/// A randomly generated CSV dialect.
struct Dialect {
  std::string separator = generate_choice({",", ";", "\t"});
  std::string decimal_mark = separator == "," ? "." : generate_choice({".", ","});
  std::string quote = generate_choice({"", "\""});
  std::string padding = generate_choice({"", "  "});
  std::string line_end = generate_choice({"\n", "\r\n", "\r", "\n\n", separator + "\n"});
  std::string preamble =
      generate_choice({"", "\xEF\xBB\xBF"}) + generate_choice({"", "A title" + line_end});

  [[nodiscard]] std::string format_value(double value) const {
    std::string text = std::format("{:.16e}", value);
    return text.replace(text.find('.'), 1, decimal_mark);
  }

  [[nodiscard]] std::string format_row(Strings cells) const {
    for (std::string& cell : cells) cell = std::format("{0}{1}{2}{1}{0}", padding, quote, cell);
    return std::format("{}{}", join(cells, separator), line_end);
  }
};

std::string format_json_array(std::span<const std::size_t> shape, std::span<const double> values) {
  if (shape.empty()) return std::format("{:.16e}", values.front());
  Strings parts(shape.front());
  const std::size_t stride = values.size() / parts.size();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i] = format_json_array(shape.subspan(1), values.subspan(i * stride, stride));
  }
  return std::format("[{}]", join(parts, ","));
}

TEST(DataProperty, TableInAnyDialectSplitsIntoGroups) {
  check_property([] {
    const Dialect dialect;
    const Values values = generate_values(1 + generate_index(12));
    std::map<std::string, Values> expected;
    std::string text =
        dialect.preamble + dialect.format_row({"group", generate_choice({"y", "Y"})});
    for (const double value : values) {
      const std::string label = generate_choice({"ann", "bob lee", "7"});
      expected[label].push_back(value);
      text += dialect.format_row({label, dialect.format_value(value)});
    }

    const Data data = parse_csv(text);
    RC_ASSERT(data.array("y").values == values);
    const Groups groups(data, "group");
    RC_ASSERT(groups.size() == expected.size());
    for (std::size_t group = 0; group < groups.size(); ++group) {
      RC_ASSERT(groups.data(group).array("y").values == expected[groups.label(group)]);
    }
  });
}

TEST(DataProperty, MatrixInAnyDialectRoundTrips) {
  check_property([] {
    const Dialect dialect;
    const std::size_t size = 2 + generate_index(4);
    const Values values = generate_values(size * size);
    const std::size_t label_count = generate_index(2);
    std::string text =
        dialect.preamble +
        generate_choice({"", dialect.format_row(Strings(label_count + size, "state"))});
    for (std::size_t i = 0; i < size; ++i) {
      Strings cells(label_count, "state");
      for (std::size_t j = 0; j < size; ++j)
        cells.push_back(dialect.format_value(values[i * size + j]));
      text += dialect.format_row(cells);
    }
    RC_ASSERT(read_matrix(TemporaryFile("Q.csv", text).get_path()).values == values);
  });
}

TEST(DataProperty, JsonArrayOfAnyShapeRoundTrips) {
  check_property([] {
    Shape shape(generate_index(5));
    std::ranges::generate(shape, [] { return 1 + generate_index(3); });
    const Values values =
        generate_values(std::ranges::fold_left(shape, std::size_t{1}, std::multiplies{}));
    const Data data = parse_json("{\"y\":" + format_json_array(shape, values) + "}");
    RC_ASSERT(data.array("y").shape == shape);
    RC_ASSERT(data.array("y").values == values);
  });
}

TEST(DataProperty, CorruptFileIsParsedCompletelyOrRejected) {
  check_property([] {
    std::string text =
        generate_choice({"x,y\n1,2.5\n3,4\n", ";y;b\ny;0,5;1\nb;1;0\n", "{\"y\":[[1],[2]]}"});
    for (std::size_t edit_count = 1 + generate_index(3); edit_count > 0; --edit_count) {
      const std::size_t offset = generate_index(text.size());
      const std::size_t length = generate_index(3);
      text.replace(offset, length,
                   generate_choice({"", ",", ";", "\"", "\n", "[", "]", "{", "NaN", "\xFF"}));
    }
    const TemporaryFile file("corrupt", text);
    Array array;
    try {
      array = generate_index(2) == 0 ? read_matrix(file.get_path())
                                     : read_data({file.get_path()}).array("y");
    } catch (const InputError&) {
      return;
    }
    // `set` checks that the values fill the shape.
    RC_ASSERT(Data().set("y", array).has_numbers("y"));
  });
}

}  // namespace
}  // namespace hastings::data_tests
