#include "host/support/cgroup.hpp"

#include <fstream>
#include <limits>

#include "host/sampler/process_resources.hpp"
#include "tests/test_support.hpp"

namespace hastings::tests {

/// Rank 0 of two processes on one machine. Every all-gather receives `other_bytes` from rank 1.
class TwoRankCommunicator : public Communicator {
 public:
  explicit TwoRankCommunicator(std::string other_bytes) : other_bytes_(std::move(other_bytes)) {}

  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int size() const override { return 2; }
  [[nodiscard]] int local_rank() const override { return 0; }
  [[nodiscard]] int local_size() const override { return 2; }
  std::vector<std::string> gather(std::string_view local_bytes) override {
    return {std::string(local_bytes), other_bytes_};
  }
  void sum(std::span<std::uint64_t> /*values*/) override { FAIL() << "unexpected all-reduce"; }

 private:
  std::string other_bytes_;
};

class Cgroup : public ::testing::Test {
 protected:
  void write_line(const std::string& name, std::string_view line) const {
    std::filesystem::create_directories((root.path / name).parent_path());
    std::ofstream(root.path / name, std::ios::app) << line << '\n';
  }

  void join_version_2_cgroup(const std::string& cgroup) const {
    write_line("proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw");
    write_line("proc/self/mountinfo", "30 22 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw");
    write_line("proc/self/cgroup", "0::" + cgroup);
  }

  [[nodiscard]] double get_memory_limit() const {
    return get_limit_per_process(read_cgroup_limits(root.path).memory_bytes, one_process);
  }
  [[nodiscard]] double get_cpu_limit() const {
    return get_limit_per_process(read_cgroup_limits(root.path).cpu_counts, one_process);
  }

  const ScopedDirectory root;
  const ProcessGroup one_process{nullptr};
};

TEST_F(Cgroup, MissingFilesAndMaxSetNoLimit) {
  constexpr double unlimited = std::numeric_limits<double>::infinity();
  EXPECT_EQ(get_memory_limit(), unlimited);
  join_version_2_cgroup("/job");
  write_line("cg/job/memory.max", "max");
  write_line("cg/job/cpu.max", "max 100000");
  write_line("cg/job/cpuset.cpus.effective", "");
  EXPECT_EQ(get_memory_limit(), unlimited);
  EXPECT_EQ(get_cpu_limit(), unlimited);
}

TEST_F(Cgroup, Version2UsesSmallestLimitOfAncestors) {
  join_version_2_cgroup("/job:1/task");
  write_line("cg/job:1/memory.max", "1000");
  write_line("cg/job:1/task/memory.max", "2000");
  write_line("cg/sibling/memory.max", "10");
  write_line("cg/cpuset.cpus.effective", "0-3,8,10-11");
  EXPECT_EQ(get_memory_limit(), 1000);
  EXPECT_EQ(get_cpu_limit(), 7);
  write_line("cg/job:1/task/cpu.max", "150000 100000");
  EXPECT_EQ(get_cpu_limit(), 1.5);
}

TEST_F(Cgroup, Version1FollowsEachControllerAndItsMountRoot) {
  write_line("proc/self/mountinfo", R"(31 22 0:27 /box /cg/my\040memory rw - cgroup c rw,memory)");
  write_line("proc/self/mountinfo", "32 22 0:28 / /cg/cpu rw - cgroup c rw,cpu,cpuacct");
  write_line("proc/self/mountinfo", "33 22 0:29 / /cg/cpuset rw - cgroup c rw,cpuset");
  write_line("proc/self/mountinfo", "34 22 0:27 /other /cg/other rw - cgroup c rw,memory");
  write_line("proc/self/cgroup", "4:memory:/box/task\n3:cpuset:/\n2:cpu,cpuacct:/job\n0::/");
  write_line("cg/my memory/memory.limit_in_bytes", "9223372036854771712");
  write_line("cg/my memory/task/memory.limit_in_bytes", "4096");
  write_line("cg/other/memory.limit_in_bytes", "1");
  write_line("cg/cpu/cpu.cfs_quota_us", "-1");
  write_line("cg/cpu/cpu.cfs_period_us", "100000");
  write_line("cg/cpuset/cpuset.effective_cpus", "0-5");
  EXPECT_EQ(get_memory_limit(), 4096);
  EXPECT_EQ(get_cpu_limit(), 6);
  write_line("cg/cpu/job/cpu.cfs_quota_us", "100000");
  write_line("cg/cpu/job/cpu.cfs_period_us", "50000");
  EXPECT_EQ(get_cpu_limit(), 2);
}

TEST_F(Cgroup, RanksDivideOnlyTheLimitsThatTheyShare) {
  join_version_2_cgroup("/job/task");
  write_line("cg/job/memory.max", "1000");
  write_line("cg/job/task/memory.max", "600");
  const std::vector<CgroupLimit> limits = read_cgroup_limits(root.path).memory_bytes;
  ASSERT_EQ(limits.size(), 2U);
  const auto get_limit_beside = [&](const std::string& other_rank_ids) {
    return get_limit_per_process(
        limits, ProcessGroup(std::make_shared<TwoRankCommunicator>(other_rank_ids)));
  };
  EXPECT_EQ(get_limit_beside(""), 600);
  EXPECT_EQ(get_limit_beside(limits[0].cgroup_id), 500);
  EXPECT_EQ(get_limit_beside(limits[0].cgroup_id + limits[1].cgroup_id), 300);
}

TEST_F(Cgroup, LimitsBoundTheDefaultThreadCountAndMemory) {
  join_version_2_cgroup("/");
  write_line("cg/memory.max", "1048576");
  write_line("cg/cpu.max", "50000 100000");
  const auto resources = get_process_resources(one_process, read_cgroup_limits(root.path));
  EXPECT_EQ(resources.thread_count, 1);
  EXPECT_EQ(resources.memory_bytes, 1048576);
}

}  // namespace hastings::tests
