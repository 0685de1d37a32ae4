#include "mpi/transport.hpp"

#include <mpi.h>

namespace cbp::mpi {
namespace {

class MpiTransport final : public Transport {
public:
    MpiTransport() {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
        MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
    }

    int rank() const override { return rank_; }
    int ranks() const override { return ranks_; }

    void send(int to, const std::string& bytes) override {
        MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, 0, MPI_COMM_WORLD);
    }

    std::optional<Message> poll() override {
        int has_come = 0;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
        if (has_come == 0) return std::nullopt;
        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        Message message{status.MPI_SOURCE, std::string(static_cast<std::size_t>(size), '\0')};
        MPI_Recv(message.bytes.data(), size, MPI_BYTE, message.sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        return message;
    }

    void finish() override { MPI_Finalize(); }

private:
    int rank_ = 0;
    int ranks_ = 1;
};

}  // namespace
}  // namespace cbp::mpi

cbp::mpi::Transport* cbp_open_transport() { return new cbp::mpi::MpiTransport; }
