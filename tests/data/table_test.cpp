#include <gtest/gtest.h>

#include <limits>

#include "host/data/limits.hpp"
#include "tests/data/files.hpp"

namespace hastings::data_tests {
namespace {

TEST(DataTable, AllSupportedFormatsParseToSameValues) {
  for (const char* text : {
           "x,y\n1,2.5\n3,-4\n",
           "x,y\n1,2.5\n3,-4",
           "\xEF\xBB\xBFx,y\r\n1,2.5\r\n3,-4\r\n",
           "x,y\r1,2.5\r3,-4\r",
           "x\ty\n1\t2.5\n3\t-4\n",
           "x\t\ty\n1\t\t2,5\n3\t\t-4\n",
           "x|y\n1|2.5\n3|-4\n",
           "x;y\n1;2,5\n3;-4\n",
           "x;y\n1;2.5\n3;-4\n",
           "sep=;\nx;y\n1,0;2,5\n3,0;-4,0\n",
           "dose, mg;x;y\n0,1;1,0;2,5\n0,2;3,0;-4,0\n",
           "x,y\n1,\"2,5\"\n3,-4\n",
           "\"x\",\"y\"\n\"1\",\" 2.5 \"\n\"3\",\"-4\"\n",
           " X , Y \n 1 , 2.5\u00A0\n +3 , \u22124\n",
           "x,\ty\n1,\t2.5\n3,\t-4\n",
           "\nx,y\n\n1,2.5\n,\n  \n3,-4\n\n",
           "x,y,\n1,2.5,\n3,-4,\n",
           "Trial 7\nx,y\n1,2.5\n3,-4\n",
           "A title,\nthat takes,\nmany,\nlines,\nx,y\n1,2.5\n3,-4\n",
           "Author,Ann\nSite,Leeds\n\nx,y\n1,2.5\n3,-4\n",
           "Results, 2024\nx,y\n1,2.5\n3,-4\n",
           "# made by hand, in a hurry\nx,y\n1,2.5\n3,-4\n",
           "# x,y\n1.0e+00,2.5e+00\n3.0e+00,-4.0e+00\n",
           ",x,y\n0,1,2.5\n1,3,-4\n",
           "# x y\n1.0e+00 2.5e+00\n3.0e+00 -4.0e+00\n",
           "# saved by NumPy, today\n# x y\n  1.000   2.500\n  3.000  -4.000 \n# end\n",
           "\"x\" \"y\"\n\"1\" 1 2.5\n\"2\" 3 -4\n",
           "\"id\" \"x\" \"y\"\n\"7\" \"a, b\" 1 2,5\n\"4\" \"\" 3 -4\n",
           "\"x\"\t\"y\"\n\"Mazda RX4\"\t1\t2.5\n\"Valiant\"\t3\t-4\n",
           "\"x\",\"y\"\n\"1\",1,2.5\n\"2\",3,-4\n",
           "x\ty\n1\t1\t2.5\n2\t3\t-4\n",
           "Trial 7 of 2024\nRun 1\nRun 2\nRun 3\nx,y\n1,2.5\n3,-4\n",
           "# a 5\" pipe, \"open\nx,y\n1,2.5\n# \"old\" value\n3,-4\n",
           "#a 5\" pipe\nx,y\n#2,999\n1,2.5\n#note\n3,-4\n",
           "# columns: x, y\nx,y\n# mm, kg, rounded\n1,2.5\n#\n  # 2,999\n3,-4\n## end\n",
           "# a, 1\n# b, 2\n# c, 3\n# d, 4\nx;y\n1;2,5\n3;-4\n",
           "#,x,y\n#1,1,2.5\n# #2,2,999\n#3,3,-4\n",
           "id,x,y\n#N/A,1,2.5\n#DIV/0!,3,-4\n",
           "id,x,y\n\"# 1\",1,2.5\nb,3,-4\n",
           "x,2024,y\n1,0,2.5\n3,0,-4\n",
           "note,x,y\n\"a, \"\"b\"\"\nc\",1,2.5\nM\xFCller;,3,-4\n",
       }) {
    SCOPED_TRACE(text);
    const Data data = parse_csv(text);
    EXPECT_EQ(data.array("x").values, (Values{1, 3}));
    EXPECT_EQ(data.array("y").values, (Values{2.5, -4}));
    EXPECT_EQ(data.array("y").shape, Shape{2});
  }
}

TEST(DataTable, ReadsNumbersExactly) {
  EXPECT_EQ(parse_csv("y\n3000000000\n1e+06\n0.1\n-Inf\n").array("y").values,
            (Values{3000000000, 1000000, 0.1, -std::numeric_limits<double>::infinity()}));
}

TEST(DataTable, AcceptsOnlyUnambiguousThousandsSeparators) {
  EXPECT_EQ(parse_csv("y\n\"1,234.5\"\n\"1,234,567\"\n1 234\n").array("y").values,
            (Values{1234.5, 1234567, 1234}));
  EXPECT_EQ(parse_csv("x;y\n1;1.234,5\n2;1,234\n").array("y").values, (Values{1234.5, 1.234}));
  EXPECT_TRUE(rejects_csv_y("x,y\n1,\"1,234\"\n", {"line 2, column 2", "ambiguous"}));
  EXPECT_TRUE(rejects_csv_y("x;y\n1;1.234\n", {"line 2, column 2", "ambiguous"}));
  EXPECT_TRUE(rejects_csv_y("x;y\n1;1,5\n2;2,5\n3;3.5\n", {"line 4, column 2", "ambiguous"}));
}

TEST(DataTable, OtherColumnsResolveAmbiguousDecimalMark) {
  EXPECT_EQ(parse_csv("x;y\n0.5;1.234\n").array("y").values, Values{1.234});
  EXPECT_EQ(parse_csv("x\ty\n0,5\t1,234\n").array("y").values, Values{1.234});
}

TEST(DataTable, RejectsMarkThatOnlyValuesFromOneThousandHave) {
  for (const char* text : {
           "y\n987\n1.234\n",
           "id\ty\na\t987\nb\t1.234\nc\t12.500\n",
           "id;y\na;987\nb;1,234\nc;12,500\n",
           "id,y\na,987\nb,1.234\nc,12.500\n",
           "id\ty\n1.1\t987\n1.2\t1.234\n1.3\t12.500\n",
           "x,y\n\"3,4\",987\n5,1.234\n",
           "x;y\n1;0,5\n2;1.234\n",
       }) {
    EXPECT_TRUE(rejects_csv_y(text, {"line 3", "thousands separator", "2340"})) << text;
  }
}

TEST(DataTable, ReadsThreeDecimalsAsDecimals) {
  for (const char* text : {"y\n1.234\n2.500\n", "y\n1.234\n0.5\n7\n", "y\n1.234\n7\n2500\n",
                           "y\n1.2340\n987\n12.500\n", "x,y\n1,1.234\n2,7\n",
                           "x\ty\n0.5\t1.234\n1\t7\n", "x;y\n1;1,234\n2;2,500\n"}) {
    EXPECT_EQ(parse_csv(text).array("y").values.front(), 1.234) << text;
  }
}

TEST(DataTable, ReadsThousandsSeparatorsThatOtherCellsConfirm) {
  for (const char* text : {
           "x,y\n0.5,987\n1.5,\"-1,234\"\n",
           "x;y\n0,5;987\n1,5;-1.234\n",
           "x\ty\n0,5\t987\n1,5\t-1.234\n",
           "x;y\n1.234.567;987\n2;-1.234\n",
       }) {
    EXPECT_EQ(parse_csv(text).array("y").values, (Values{987, -1234})) << text;
  }
  EXPECT_EQ(parse_csv("y\n\"1,234\"\n\"1,234,567\"\n").array("y").values, (Values{1234, 1234567}));
}

TEST(DataTable, SpacesWithinSingleColumnAreNotSeparators) {
  EXPECT_EQ(parse_csv("body mass\n1 234\n2 345\n").array("body mass").values, (Values{1234, 2345}));
  EXPECT_TRUE(rejects_csv_y("y\n12 kg\n13 kg\n", {"line 2", "no unit"}));
  EXPECT_EQ(parse_csv("Trial 7\n\ny\n1\n").array("y").values, Values{1});
}

TEST(DataTable, ReadsBooleansAsZeroAndOne) {
  for (const char* text : {"\"y\"\nTRUE\nFALSE\n", ",y\n0,True\n1,False\n", ",y\na,true\nb,false\n",
                           "\"y\"\n\"1\" TRUE\n\"2\" FALSE\n", "true,y\n1,TRUE\n2,0\n"}) {
    EXPECT_EQ(parse_csv(text).array("y").values, (Values{1, 0})) << text;
  }
  EXPECT_TRUE(rejects_csv_y("y\n2.5\nTRUE\n", {"line 3", "not a number"}));
  EXPECT_TRUE(rejects_csv_y("y\nTRUE\nNA\n", {"line 3", "missing"}));
}

TEST(DataTable, RejectsHashThatMayBeLabelOrComment) {
  EXPECT_TRUE(rejects_csv_y("id,y\na,1\n#b,2\nc,4\n", {"line 3, column 1", "label", "comment"}));
  EXPECT_EQ(parse_csv("id,y\na,1\n#note\nc,4\n").array("y").values, (Values{1, 4}));
  EXPECT_TRUE(rejects_csv_y("y\n1\n#N/A\n", {"line 3", "missing"}));
  EXPECT_TRUE(rejects_csv_y("y,x\n1,2\n#####,3\n", {"line 3", "not a number"}));
}

TEST(DataTable, QuotedEmptyCellInSingleColumnTableIsMissing) {
  EXPECT_TRUE(rejects_csv_y("y\n1.5\n2.25\n\"\"\n", {"line 4, column 1", "missing"}));
  EXPECT_EQ(parse_csv("y\n1.5\n#\n2.25\n\n").array("y").values, (Values{1.5, 2.25}));
}

TEST(DataTable, MissingValueAffectsOnlyItsColumn) {
  for (const std::string missing : {"", "NA", "NaN", "null", "#N/A", "."}) {
    const std::string text = "x,y\n1,2\n3," + missing + "\n";
    EXPECT_TRUE(rejects_csv_y(text, {"data.csv, line 3, column 2", "\"y\"", "missing"}));
    EXPECT_TRUE(parse_csv(text).has_numbers("x"));
    EXPECT_FALSE(parse_csv(text).has_numbers("y"));
  }
}

TEST(DataTable, RejectsPartiallyNumericText) {
  for (const std::string cell : {"12 kg", "5%", "0x10", "1e999", "--1", "1.2.3", "T", "1 2"}) {
    EXPECT_TRUE(rejects_csv_y("x,y\n1," + cell + "\n", {"line 2, column 2", cell, "not a number"}));
  }
}

TEST(DataTable, LineNumbersIncludeEmptyAndContinuationLines) {
  EXPECT_TRUE(rejects_csv_y("Title\r\n\r\nnote,y\r\n\"a\r\nb\",1\r\n\r\nc,NA\r\n", {"line 7,"}));
}

TEST(DataTable, RejectsInteriorEmptyRowInSingleColumnTable) {
  EXPECT_TRUE(rejects_csv_y("y\n1\n\n2\n", {"line 3, column 1", "missing"}));
  EXPECT_EQ(parse_csv("Title\n\ny\n1\n2\n\n\n").array("y").values, (Values{1, 2}));
}

TEST(DataTable, RejectsWrongRowWidth) {
  EXPECT_TRUE(rejects_csv_y("x,y,z\n1,2,3\n1,3\n1,2,3\n", {"line 3, column 3", "row ends"}));
  EXPECT_TRUE(rejects_csv_y("x,y\n1,2\n1,2,5\n", {"line 3, column 3", "no name"}));
  EXPECT_TRUE(rejects_csv_y("y\n1,5\n2,5\n", {"line 2, column 2", "sep=;"}));
  EXPECT_TRUE(rejects_csv_y("x\ty\na\t1.5\t2\nb\t3\t4\n", {"line 2", "row names"}));
}

TEST(DataTable, RepeatedHeaderDoesNotDiscardEarlierRows) {
  EXPECT_TRUE(rejects_csv_y("id,y\na,1\n\nid,y\nb,2\n", {"line 4, column 2"}));
}

TEST(DataTable, RejectsUnmatchedQuotes) {
  EXPECT_TRUE(rejects_csv_y("y,note\n1,\"a\n2,b\n", {"line 2, column 2", "never closed"}));
  EXPECT_TRUE(
      rejects_csv_y("y,note\n1,\"a\n2,\"b\n3,c\n", {"line 2, column 2", "unexpected quote"}));
}

TEST(DataTable, RequiresHeaderAndRows) {
  EXPECT_TRUE(rejects_csv_y("\n", {"empty"}));
  EXPECT_TRUE(rejects_csv_y("x,y\n", {"no rows"}));
  EXPECT_TRUE(rejects_csv_y("1,2\n3,4\n", {"line 1", "no header"}));
}

TEST(DataTable, DuplicateColumnNameThrowsOnlyOnAccess) {
  EXPECT_TRUE(rejects_csv_y("y,x,y\n1,2,3\n", {"line 1, column 3", "also names column 1"}));
  EXPECT_TRUE(parse_csv("y,x,y\n1,2,3\n").has_numbers("x"));
}

TEST(DataTable, RejectsTooManyColumns) {
  EXPECT_TRUE(rejects_csv_y(std::string(data_files::max_columns, ',') + "y\n", {"16384 columns"}));
}

}  // namespace
}  // namespace hastings::data_tests
