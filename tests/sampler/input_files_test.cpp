// Tests that the library protects the files that `read_data` read.
#include <fstream>

#include "host/support/hash.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {

TEST(InputFiles, DataFileIsPreservedWithoutOutputDataFiles) {
  const ScopedDirectory directory;
  const std::filesystem::path file = directory.path / "draws.csv";
  std::ofstream(file) << "y\n1.5\n";
  const Options options{.output = Output{.folder = directory.path, .overwrite = true}};
  EXPECT_THAT(
      get_error_message([&] { sample(load_test_model("group_mean"), read_data({file}), options); }),
      HasSubstr("would replace or delete"));
  EXPECT_EQ(read_file(file), "y\n1.5\n");
}

}  // namespace hastings::tests
