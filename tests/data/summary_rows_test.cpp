#include <gtest/gtest.h>

#include <format>
#include <random>

#include "tests/data/files.hpp"

namespace hastings::data_tests {
namespace {

TEST(DataSummaryRows, RejectsStatisticOfOtherRows) {
  const std::string table = "id,y\na,1.5\nb,2.25\nc,1000\n";
  EXPECT_TRUE(rejects_csv_y(table + ",1003.75\n", {"line 5, column 2", "sum of lines 2 to 4"}));
  EXPECT_TRUE(rejects_csv_y(table + "All,1003.75\n", {"line 5", "summary row"}));
  EXPECT_TRUE(rejects_csv_y(table + "Total,1003.75\nMean,334.58\n", {"line 5", "sum of"}));
  EXPECT_TRUE(rejects_csv_y(table + ",\nMean,334.58\nSD,576.3\n", {"line 6", "mean of"}));
  EXPECT_TRUE(rejects_csv_y(table + "SD,576.3\n", {"line 5", "standard deviation of"}));
  EXPECT_TRUE(rejects_csv_y(table + "Median,2.25\n", {"line 5", "median of"}));
  EXPECT_TRUE(rejects_csv_y(table + "Min,1.5\nMax,1000\n", {"line 5", "minimum of"}));
  EXPECT_TRUE(rejects_csv_y("id;y\na;1,5\nb;2,25\nc;1000\nSumme;1003,75\n", {"line 5", "sum of"}));
  EXPECT_TRUE(rejects_csv_y("id,y\na,1\nb,2\nTotal,3\n", {"line 4", "sum of"}));
  EXPECT_TRUE(rejects_csv_y("year,y\n1961,4\n1962,8\n1963,4\n,16\n", {"line 5", "sum of"}));
  EXPECT_TRUE(rejects_csv_y(",y\n0,4\n1,NA\n2,8\n3,4\n\u5408\u8A08,16\n", {"line 6", "sum of"}));
}

TEST(DataSummaryRows, NeedsNoLabelIfCoincidenceIsUnlikely) {
  EXPECT_TRUE(rejects_csv_y("y\n1.5\n2.25\n1000\n1003.75\n", {"line 5", "sum of"}));
  EXPECT_TRUE(rejects_csv_y("y\n4\n8\n5\n5.6666667\n", {"line 5", "mean of"}));
  EXPECT_TRUE(rejects_csv_y("id,y\nWorld,2153\nAsia,512\nEurope,601\nAfrica,487\nAmerica,553\n",
                            {"line 2", "sum of lines 3 to 6"}));
}

TEST(DataSummaryRows, RejectsALabelledTotalWhoseNumbersAreOutdated) {
  EXPECT_TRUE(
      rejects_csv_y("id,y\nAnn,1.5\nBob,2.5\nTotal,71.3\n", {"line 4", "label of a total"}));
}

TEST(DataSummaryRows, RejectsTotalOfUnroundedValuesAndGrandTotal) {
  EXPECT_TRUE(
      rejects_csv_y("id,y\ns1,33.3\ns2,41.7\ns3,24.9\nTotal,100.0\n", {"line 5", "sum of"}));
  EXPECT_TRUE(rejects_csv_y(
      "id,y\na,125.3\na,141.1\nSum a,266.4\nb,113.6\nb,172.1\nSum b,285.7\nAll,552.1\n",
      {"line 8", "subtotals"}));
}

TEST(DataSummaryRows, NamesRangeThatMatchesBest) {
  std::string text = "year,y\n";
  for (int row = 0; row < 40; ++row) text += std::format("{},{}\n", 1961 + row, 3 + row % 2);
  EXPECT_TRUE(rejects_csv_y(text + "2001,1\nTotal,141\n", {"line 43", "sum of lines 2 to 42"}));
}

TEST(DataSummaryRows, ReadsObservationsThatMatchByCoincidence) {
  for (const char* text : {
           "y\n1\n2\n3\n",
           "id,y\na,1\nb,2\nc,3\n",
           "a,b,c,d,e,y\n0,0,0,0,0,0\n1,2,10,0.1,5,1\n2,4,20,0.2,10,2\n3,6,30,0.3,15,3\n",
           "y\n1\n2\n4\n8\n16\n32\n64\n128\n256\n512\n1024\n2048\n4096\n8192\n16384\n",
           "a,b,y\n150,10,1\n150,20,3\n250,10,3\n250,20,1\n200,15,2\n",
           "y\n0\n0\n137.25\n0\n0\n0\n137.25\n",
           "y\n12.31\n365.25\n80.07\n365.25\n",
           "id,y\na,5\nb,5\nc,5\n,5\n",
           "id,y\ns1,1.5\ns2,2.25\ns3,7\ncontrol,3\n",
       }) {
    EXPECT_NO_THROW(parse_csv(text)) << text;
  }
}

TEST(DataSummaryRows, CommentDisablesCheck) {
  const std::string table = "id,y\na,1\nb,2\nTotal,3\n";
  EXPECT_TRUE(rejects_csv_y(table, {"\"# no summary rows\""}));
  EXPECT_EQ(parse_csv("# no summary rows\n" + table).array("y").values, (Values{1, 2, 3}));
  EXPECT_EQ(parse_csv(table + "# no summary rows\n").array("y").values, (Values{1, 2, 3}));
}

/// Even at a rate of 1 in 10,000, more than 3 of 500 tables has probability 3e-7.
TEST(DataSummaryRows, RandomTablesAreRarelyRejected) {
  std::mt19937 generator(std::random_device{}());
  int rejection_count = 0;
  for (int table = 0; table < 500; ++table) {
    std::string text = "y\n";
    for (int row = 0; row < 3 + table % 10; ++row) {
      text += table % 3 == 0
                  ? std::format("{:.2f}\n", std::normal_distribution(20.0, 5.0)(generator))
                  : std::format("{}\n", std::poisson_distribution(3.0)(generator));
    }
    rejection_count += rejects_csv_y(text, {}) ? 1 : 0;
  }
  EXPECT_LE(rejection_count, 3);
}

}  // namespace
}  // namespace hastings::data_tests
