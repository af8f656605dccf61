// Implements Communicator with MPI collectives.
#include <cstdint>
#include <format>
#include <hastings/error.hpp>
#include <hastings/mpi.hpp>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hastings {
namespace {

void check_mpi_status(int status) {
  if (status != MPI_SUCCESS) throw SystemError(std::format("MPI failed with error {}", status));
}

class MpiCommunicator : public Communicator {
 public:
  explicit MpiCommunicator(MPI_Comm communicator) : communicator_(communicator) {
    check_mpi_status(MPI_Comm_rank(communicator, &rank_));
    check_mpi_status(MPI_Comm_size(communicator, &size_));
    MPI_Comm node_communicator = MPI_COMM_NULL;
    check_mpi_status(MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL,
                                         &node_communicator));
    check_mpi_status(MPI_Comm_rank(node_communicator, &local_rank_));
    check_mpi_status(MPI_Comm_size(node_communicator, &local_size_));
    check_mpi_status(MPI_Comm_free(&node_communicator));
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] int local_rank() const override { return local_rank_; }
  [[nodiscard]] int local_size() const override { return local_size_; }

  std::vector<std::string> gather(std::string_view local_bytes) override {
    const std::uint64_t local_byte_count = local_bytes.size();
    std::vector<std::uint64_t> byte_counts(size_);
    check_mpi_status(MPI_Allgather(&local_byte_count, 1, MPI_UINT64_T, byte_counts.data(), 1,
                                   MPI_UINT64_T, communicator_));
    std::vector<int> receive_counts;
    std::vector<int> offsets;
    std::uint64_t total_byte_count = 0;
    for (const std::uint64_t byte_count : byte_counts) {
      offsets.push_back(static_cast<int>(total_byte_count));
      receive_counts.push_back(static_cast<int>(byte_count));
      total_byte_count += byte_count;
    }
    if (total_byte_count > static_cast<std::uint64_t>(std::numeric_limits<int>::max())) {
      throw InputError(
          std::format("an MPI all-gather of {:.1f} GB exceeds the limit of 2 GB; use fewer chains",
                      total_byte_count * 1e-9));
    }
    std::string gathered_bytes(total_byte_count, '\0');
    check_mpi_status(MPI_Allgatherv(local_bytes.data(), receive_counts[rank_], MPI_BYTE,
                                    gathered_bytes.data(), receive_counts.data(), offsets.data(),
                                    MPI_BYTE, communicator_));
    std::vector<std::string> bytes_by_rank(size_);
    for (int rank = 0; rank < size_; ++rank)
      bytes_by_rank[rank] = gathered_bytes.substr(offsets[rank], receive_counts[rank]);
    return bytes_by_rank;
  }

  void sum(std::span<std::uint64_t> values) override {
    check_mpi_status(MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()),
                                   MPI_UINT64_T, MPI_SUM, communicator_));
  }

 private:
  MPI_Comm communicator_;
  int rank_ = 0;
  int size_ = 1;
  int local_rank_ = 0;
  int local_size_ = 1;
};

}  // namespace

std::shared_ptr<Communicator> mpi_communicator(MPI_Comm processes) {
  return std::make_shared<MpiCommunicator>(processes);
}

}  // namespace hastings
