#include <gtest/gtest.h>

#include "tests/data/files.hpp"

namespace hastings::data_tests {
namespace {

Array parse_matrix(std::string_view text) {
  return read_matrix(TemporaryFile("Q", text).get_path());
}

testing::AssertionResult rejects_matrix(std::string_view text,
                                        std::initializer_list<std::string> expected_substrings) {
  return throws_input_error([&] { parse_matrix(text); }, expected_substrings);
}

TEST(DataMatrix, AllSupportedFormatsParseToSameValues) {
  for (const char* text : {
           "0.25,0.75\n1,0\n",
           "\uFEFF0,25;0,75\r\n\r\n1;0\r\n",
           "1/4\t3 / 4\n1\t0",
           "\"0.25\", 0.75,\n1, 0,\n",
           "Proposal\n\nA,B\n0.25,0.75\n1,0\n",
           "# 2 states, \"lazy\n0.25,0.75\n# 0.5,0.5\n1,0\n",
           "2.5e-01 7.5e-01\n1.0e+00 0.0e+00\n",
           "\"V1\" \"V2\"\n\"1\" 0.25 0.75\n\"2\" 1 0\n",
           "A,0.25,0.75\nB,1,0\n",
           "States,2\nfrom,A,B\nA,0.25,0.75\nB,1,0\n",
           ",,\n,0.25,0.75\n,1,0\n",
           ",0,1\n0,0.25,0.75\n1,1,0\n",
           ",0,1\nA,0.25,0.75\nB,1,0\n",
           "from,1,2\n1,0.25,0.75\n2,1,0\n",
           "\"\",\"V1\",\"V2\"\n\"1\",0.25,0.75\n\"2\",1,0\n",
           "[[0.25, 0.75], [1, 0]]",
           R"({"n": 2, "Q": [["1/4", "3/4"], [1, 0]]})",
       }) {
    SCOPED_TRACE(text);
    const Array matrix = parse_matrix(text);
    EXPECT_EQ(matrix.shape, (Shape{2, 2}));
    EXPECT_EQ(matrix.values, (Values{0.25, 0.75, 1, 0}));
  }
}

TEST(DataMatrix, MissingValueIsNotReadAsZeroOrLabel) {
  EXPECT_TRUE(rejects_matrix(",0.5,0.5\n0.5,0,0.5\n0.5,0.5,0\n", {"line 1, column 1", "missing"}));
  EXPECT_TRUE(rejects_matrix("NA,NA\n0.5,0.5\n", {"line 1, column 1", "missing"}));
  EXPECT_TRUE(rejects_matrix("0.5,0.5\n1\n", {"line 2, column 2", "missing"}));
  EXPECT_TRUE(rejects_matrix("[[1, 0], [null, 1]]", {"matrix[1][0]", "missing"}));
}

TEST(DataMatrix, RejectsMalformedMatrix) {
  EXPECT_TRUE(rejects_matrix("1\n0.5,0.5\n", {"line 2, column 2", "longer"}));
  EXPECT_TRUE(rejects_matrix("1,1/0\n0,1\n", {"line 1, column 2", "1/0"}));
  EXPECT_TRUE(rejects_matrix(",B,A\nA,1,0\nB,0.5,0.5\n", {"line 1", "order"}));
  EXPECT_TRUE(rejects_matrix("A,B\n", {"no matrix"}));
  EXPECT_TRUE(rejects_matrix("[[]]", {"empty"}));
  EXPECT_TRUE(rejects_matrix("[1, 2]", {"one matrix"}));
  EXPECT_TRUE(rejects_matrix("[[1, 2], [3]]", {"rectangular"}));
}

}  // namespace
}  // namespace hastings::data_tests
