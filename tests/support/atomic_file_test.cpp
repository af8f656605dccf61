#include "host/support/atomic_file.hpp"

#include "tests/output/fixtures.hpp"

namespace hastings::output_tests {

using AtomicFileTest = TemporaryDirectoryTest;

TEST_F(AtomicFileTest, ReplacesExistingFileOnlyOnCommit) {
  const auto path = directory / "summary.json";
  write_file_atomically(path, "old");
  AtomicFile file(path);
  file.write("n");
  file.write("ew");
  EXPECT_EQ(read_file(path), "old");
  file.commit();
  EXPECT_EQ(read_file(path), "new");
  EXPECT_FALSE(std::filesystem::exists(get_partial_path(path)));
}

TEST_F(AtomicFileTest, RemovesPartialFileWithoutCommit) {
  AtomicFile(directory / "summary.json").write("half");
  EXPECT_TRUE(std::filesystem::is_empty(directory));
}

TEST_F(AtomicFileTest, ReportsPathAndRemovesPartialFileOnFullDisk) {
  // The shorter text fails only when its buffer is flushed.
  for (const std::size_t size : {20, 1 << 20}) {
    const auto write = [&] {
      write_file_atomically(directory / "summary.json", std::string(size, 'x'));
    };
    EXPECT_THAT(get_full_disk_error(10, write), HasSubstr("summary.json"));
    EXPECT_TRUE(std::filesystem::is_empty(directory));
  }
}

TEST_F(AtomicFileTest, CommitThrowsAfterFailedWrite) {
  AtomicFile file(directory / "summary.json");
  get_full_disk_error(10, [&] { file.write(std::string(1 << 20, 'x')); });
  EXPECT_THROW(file.commit(), SystemError);
}

TEST_F(AtomicFileTest, TransactionChangesAllFilesOrNone) {
  for (const char* name : {"a", "b", "obsolete"}) write_file_atomically(directory / name, "old");
  const auto run_transaction = [&](bool writes_b) {
    FileTransaction transaction;
    transaction.remove_file(directory / "obsolete");
    write_file_atomically(transaction.add_file(directory / "a"), "new");
    const auto partial_b = transaction.add_file(directory / "b");
    if (writes_b) write_file_atomically(partial_b, "new");
    transaction.commit();
  };
  EXPECT_THROW(run_transaction(false), SystemError);
  for (const char* name : {"a", "b", "obsolete"}) EXPECT_EQ(read_file(directory / name), "old");
  EXPECT_FALSE(std::filesystem::exists(get_partial_path(directory / "a")));

  run_transaction(true);
  for (const char* name : {"a", "b"}) EXPECT_EQ(read_file(directory / name), "new");
  EXPECT_FALSE(std::filesystem::exists(directory / "obsolete"));
}

TEST_F(AtomicFileTest, ThrowsIfDirectoryOrPartialFileIsMissing) {
  EXPECT_THROW(write_file_atomically(directory / "absent" / "a", ""), SystemError);
  EXPECT_THROW(commit_file(directory / "absent", directory / "a"), SystemError);
}

}  // namespace hastings::output_tests
