#include "study/cluster.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>

#include "study/threads.hpp"

namespace cbp::study {
namespace {

using std::chrono::microseconds;

// The leader opens with `enlist` or `dismissed`, and after that speaks only in answer to `ask`.
enum class Verb : std::uint8_t {
    enlist,
    assignment,
    nothing,
    dismissed,
    // From followers.
    ready,  // the fingerprint of its scenario, and its threads
    ask,    // the runs that it wants, and those that it holds
    block,
};

store::ByteWriter message_of(Verb verb) {
    store::ByteWriter out;
    out.number(static_cast<std::uint8_t>(verb));
    return out;
}

Verb verb_of(store::ByteReader& in) { return static_cast<Verb>(in.number()); }

// MPI's own ways of waiting keep a core busy, which the players need.
class Patience {
public:
    void wait() {
        std::this_thread::sleep_for(pause_);
        pause_ = std::min(pause_ * 2, microseconds{2000});
    }

private:
    microseconds pause_{50};
};

mpi::Message receive(mpi::Transport& transport) {
    for (Patience patience;; patience.wait()) {
        if (std::optional<mpi::Message> message = transport.poll()) return std::move(*message);
    }
}

bool is_one_of_several() {
    // Set by Open MPI's launcher, by MPICH's, and by srun, with which those may have started their own daemons.
    for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
        if (const char* ranks = std::getenv(name)) return std::string_view(ranks) != "1";
    }
    return false;
}

}  // namespace

bool may_lack_mpi() {
    const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
    return is_one_of_several() &&
           std::ranges::none_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"}, is_set);
}

std::unique_ptr<mpi::Transport> join_cluster() {
    if (!is_one_of_several()) return nullptr;
    // Not $ORIGIN, which a sanitizer's wrapper of dlopen would take for its own folder.
    std::error_code unknown;
    const std::filesystem::path path =
        std::filesystem::read_symlink("/proc/self/exe", unknown).replace_filename("cbp-sim-mpi.so");
    // MPI loads modules of its own, which need its symbols. It is never unloaded.
    void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
    if (module == nullptr) {
        throw BadRequest(
            fmt::format("this is one of several ranks, but MPI cannot be loaded: {}\n"
                        "build cbp-sim with MPI installed, or pass --no-mpi to let each rank work alone",
                        dlerror()));
    }
    std::unique_ptr<mpi::Transport> transport(
        reinterpret_cast<decltype(&cbp_open_transport)>(dlsym(module, "cbp_open_transport"))());
    if (transport->ranks() > 1) return transport;
    transport->finish();
    throw BadRequest(
        "the launcher started several ranks, but MPI sees only this one\n"
        "use the mpirun of the MPI that cbp-sim was built with, or srun --mpi=pmix");
}

std::size_t Leader::enlist(const Subject& subject) {
    has_enlisted_ = true;
    std::size_t threads = 0;
    int stranger = 0;
    for (int rank = 1; rank < transport_->ranks(); ++rank) transport_->send(rank, message_of(Verb::enlist).bytes);
    for (int ready = 1; ready < transport_->ranks();) {
        const mpi::Message message = receive(*transport_);
        store::ByteReader in(message.bytes);
        if (verb_of(in) == Verb::ask) {
            transport_->send(message.sender, message_of(Verb::nothing).bytes);
            continue;
        }
        if (in.word() != subject.fingerprint()) stranger = message.sender;
        threads += in.number();
        ++ready;
    }
    if (stranger != 0) throw BadRequest(fmt::format("rank {} has read another scenario than rank 0", stranger));
    return threads;
}

void Leader::serve(Dealer& dealer) {
    for (Patience patience; !dealer.is_over();) {
        const std::optional<mpi::Message> message = transport_->poll();
        if (!message) {
            patience.wait();
            continue;
        }
        patience = {};
        store::ByteReader in(message->bytes);
        if (verb_of(in) == Verb::block) {
            dealer.give(decode_block(in));
            continue;
        }
        const std::uint64_t wanted = in.number();
        const std::optional<Assignment> assignment = dealer.take(wanted, in.number());
        store::ByteWriter answer = message_of(assignment ? Verb::assignment : Verb::nothing);
        if (assignment) encode(answer, *assignment);
        transport_->send(message->sender, answer.bytes);
    }
}

void Leader::dismiss() {
    for (int rank = 1; rank < transport_->ranks(); ++rank) {
        int listener = rank;
        for (bool listens = !has_enlisted_; !listens;) {
            const mpi::Message message = receive(*transport_);
            listener = message.sender;
            listens = message.bytes.starts_with(message_of(Verb::ask).bytes);
        }
        transport_->send(listener, message_of(Verb::dismissed).bytes);
    }
}

Leader::~Leader() {
    dismiss();
    transport_->finish();
}

void Follower::follow(const std::function<std::unique_ptr<Subject>()>& load, const sim::Tuning& tuning) {
    if (receive(*transport_).bytes == message_of(Verb::enlist).bytes) {
        const std::unique_ptr<Subject> subject = load();
        store::ByteWriter ready = message_of(Verb::ready);
        ready.word(subject->fingerprint());
        ready.number(tuning.threads);
        transport_->send(0, ready.bytes);
        const auto work = [&](std::size_t) {
            Player player(*subject, {tuning});
            for (Patience patience; !is_dismissed(); patience.wait()) player.play(*this);
        };
        run_on_threads(tuning.threads, work, [&] {
            const std::scoped_lock lock(mutex_);
            dismissed_ = true;
        });
    }
    transport_->finish();
}

bool Follower::is_dismissed() {
    const std::scoped_lock lock(mutex_);
    return dismissed_;
}

std::optional<Assignment> Follower::take(std::uint64_t wanted, std::uint64_t held) {
    const std::scoped_lock lock(mutex_);
    if (dismissed_) return std::nullopt;
    store::ByteWriter ask = message_of(Verb::ask);
    ask.number(wanted);
    ask.number(held);
    transport_->send(0, ask.bytes);
    const mpi::Message answer = receive(*transport_);
    store::ByteReader in(answer.bytes);
    const Verb verb = verb_of(in);
    dismissed_ = verb == Verb::dismissed;
    return verb == Verb::assignment ? std::optional(decode_assignment(in)) : std::nullopt;
}

void Follower::give(Block block) {
    store::ByteWriter out = message_of(Verb::block);
    encode(out, block);
    const std::scoped_lock lock(mutex_);
    if (!dismissed_) transport_->send(0, out.bytes);
}

}  // namespace cbp::study
