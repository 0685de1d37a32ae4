// Messages between the ranks of an MPI job. The implementation is a module that is loaded only under a launcher,
// so that no other process pays for MPI's libraries, or needs them.
#pragma once

#include <optional>
#include <string>

namespace cbp::mpi {

struct Message {
    int sender = 0;
    std::string bytes;
};

// It may be called from any thread, but from one at a time. An error ends the whole job.
class Transport {
public:
    virtual ~Transport() = default;

    virtual int rank() const = 0;
    virtual int ranks() const = 0;
    virtual void send(int to, const std::string& bytes) = 0;
    // The next message from any rank, if one has come.
    virtual std::optional<Message> poll() = 0;
    // Every rank must call this last. A process that ends without it has failed, and the launcher ends the others.
    virtual void finish() = 0;
};

}  // namespace cbp::mpi

// The module's one symbol. The caller owns the result.
extern "C" [[gnu::visibility("default")]] cbp::mpi::Transport* cbp_open_transport();
