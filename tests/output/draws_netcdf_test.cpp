#include "host/output/draws_netcdf.hpp"

#include <netcdf.h>

#include <array>

#include "tests/output/fixtures.hpp"

namespace hastings::output_tests {
namespace {

class NetcdfReader {
 public:
  NetcdfReader(const std::filesystem::path& path, const char* group) {
    EXPECT_EQ(nc_open(path.c_str(), NC_NOWRITE, &file_id_), NC_NOERR);
    EXPECT_EQ(nc_inq_grp_ncid(file_id_, group, &group_id_), NC_NOERR);
  }
  NetcdfReader(const NetcdfReader&) = delete;
  NetcdfReader& operator=(const NetcdfReader&) = delete;
  ~NetcdfReader() { nc_close(file_id_); }

  /// Returns the dimensions of variable `name` in the form `chain=2 draw=3 `.
  [[nodiscard]] std::string get_shape(const char* name) const {
    int dimension_count = 0;
    std::array<int, 4> dimensions{};
    nc_inq_var(group_id_, get_variable_id(name), nullptr, nullptr, &dimension_count,
               dimensions.data(), nullptr);
    std::string text;
    for (const int dimension : std::span(dimensions).first(dimension_count)) {
      std::array<char, NC_MAX_NAME + 1> label{};
      std::size_t length = 0;
      nc_inq_dim(group_id_, dimension, label.data(), &length);
      text += std::string(label.data()) + "=" + std::to_string(length) + " ";
    }
    return text;
  }

  [[nodiscard]] double get_value(const char* name, std::array<std::size_t, 4> index) const {
    double value = undefined;
    nc_get_var1_double(group_id_, get_variable_id(name), index.data(), &value);
    return value;
  }

  [[nodiscard]] std::string get_group_label(std::size_t index) const {
    char* text = nullptr;
    nc_get_var1_string(group_id_, get_variable_id("group"), &index, &text);
    return copy_and_free(text);
  }

  [[nodiscard]] std::string get_string_attribute(const char* attribute,
                                                 const char* owner = nullptr) const {
    char* text = nullptr;
    nc_get_att_string(group_id_, owner ? get_variable_id(owner) : NC_GLOBAL, attribute, &text);
    return copy_and_free(text);
  }

  [[nodiscard]] unsigned long long get_integer_attribute(const char* attribute) const {
    unsigned long long value = 0;
    nc_get_att_ulonglong(group_id_, NC_GLOBAL, attribute, &value);
    return value;
  }

 private:
  [[nodiscard]] int get_variable_id(const char* name) const {
    int variable_id = 0;
    EXPECT_EQ(nc_inq_varid(group_id_, name, &variable_id), NC_NOERR) << name;
    return variable_id;
  }

  static std::string copy_and_free(char* text) {
    std::string copy = text ? text : "";
    nc_free_string(1, &text);
    return copy;
  }

  int file_id_ = 0;
  int group_id_ = 0;
};

}  // namespace

using DrawsNetcdf = TemporaryDirectoryTest;

TEST_F(DrawsNetcdf, HasArvizLayoutAcrossPartitions) {
  const auto path = directory / "d.nc";
  const Result result = make_result({{"z", 2, true}, {"k", 1, false, false, true}});
  write_draws_netcdf(path, result, make_indexed_draws(3, 5, 4), {{0, 1}, {0, 1}},
                     {{"model", "θ.cpp"}});
  write_draws_netcdf(path, result, make_indexed_draws(3, 5, 4), {{0, 1}, {1, 2}, false}, {});

  const NetcdfReader posterior(path, "posterior");
  EXPECT_EQ(posterior.get_shape("z"), "chain=3 draw=5 z_dim_0=2 ");
  EXPECT_EQ(posterior.get_value("z", {0, 3, 1}), encode_indices(0, 0, 3, 1));
  EXPECT_EQ(posterior.get_value("k", {2, 1}), encode_indices(0, 2, 1, 2));
  EXPECT_EQ(posterior.get_value("draw", {4}), 4);
  EXPECT_EQ(posterior.get_integer_attribute("seed"), result.seed);
  EXPECT_EQ(posterior.get_string_attribute("model"), "θ.cpp");
  EXPECT_EQ(NetcdfReader(path, "sample_stats").get_value("lp", {1, 4}), encode_indices(0, 1, 4, 3));
}

TEST_F(DrawsNetcdf, LabelsGroupsAcrossPartitions) {
  const auto path = directory / "d.nc";
  StoredDraws stored = make_indexed_draws(2, 3, 2);
  stored.group_labels = {"a", "b", "caf\xe9"};
  write_draws_netcdf(path, make_result({{"x"}}), stored, {{0, 1}, {0, 2}}, {});
  write_draws_netcdf(path, make_result({{"x"}}), stored, {{1, 2}, {0, 2}, false}, {});

  const NetcdfReader posterior(path, "posterior");
  EXPECT_EQ(posterior.get_shape("x"), "group=3 chain=2 draw=3 ");
  EXPECT_EQ(posterior.get_value("x", {2, 1, 2}), encode_indices(2, 1, 2, 0));
  EXPECT_EQ(posterior.get_group_label(2), R"(caf\xe9)");
}

TEST_F(DrawsNetcdf, RenamesVariablesWithInvalidOrDuplicateNames) {
  const auto path = directory / "d.nc";
  const std::string long_name(300, 'x');
  const Result result = make_result(
      {{"chain"}, {"a/b"}, {"a_b"}, {"z", 1, true}, {"z_dim_0"}, {"-x "}, {long_name}, {""}});
  write_draws_netcdf(path, result, make_indexed_draws(2, 1, 9), {{0, 1}, {0, 1}}, {});
  write_draws_netcdf(path, result, make_indexed_draws(2, 1, 9), {{0, 1}, {1, 1}, false}, {});

  const NetcdfReader posterior(path, "posterior");
  const std::string truncated_name = long_name.substr(0, 200);
  std::size_t column = 0;
  for (const char* name :
       {"chain_2", "a_b_2", "a_b", "z", "z_dim_0", "_-x_", truncated_name.c_str(), "_"}) {
    EXPECT_EQ(posterior.get_value(name, {1, 0, 0}), encode_indices(0, 1, 0, column++)) << name;
  }
  EXPECT_EQ(posterior.get_string_attribute("long_name", "a_b_2"), "a/b");
}

TEST_F(DrawsNetcdf, AcceptsARunWithNoDraws) {
  write_draws_netcdf(directory / "d.nc", make_result({{"x"}}), make_indexed_draws(2, 0, 2),
                     {{0, 1}, {0, 2}}, {});
  EXPECT_EQ(NetcdfReader(directory / "d.nc", "posterior").get_shape("x"), "chain=2 draw=0 ");
}

// This is a death test because the HDF5 exit handler can crash after a failed write.
TEST_F(DrawsNetcdf, ReportsAFullDiskAndStillExitsCleanly) {
  const auto write = [&] {
    write_draws_netcdf(directory / "d.nc", make_result({{"x"}}), make_indexed_draws(9, 999, 2),
                       {{0, 1}, {0, 9}}, {});
  };
  EXPECT_EXIT(std::exit(!get_full_disk_error(60000, write).contains("d.nc")),
              testing::ExitedWithCode(0), "");
}

}  // namespace hastings::output_tests
