#include "study/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/random.hpp"
#include "base/whole_file.hpp"

namespace cbp::study {
namespace {

constexpr std::string_view magic = "cbp-journal ";
constexpr std::uint64_t word_bytes = 8;

std::string header_of(std::uint64_t fingerprint) {
    return fmt::format("{}{} {:016x}\n", magic, Journal::version, fingerprint);
}

std::uint64_t word_at(std::string_view bytes, std::size_t offset) {
    return store::ByteReader(bytes.substr(offset)).word();
}

}  // namespace

Journal::Descriptor::~Descriptor() {
    if (number >= 0) close(number);
}

Journal::Journal(std::string path, std::span<const std::uint64_t> fingerprints)
    : path_(std::move(path)), file_(open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
    struct stat status{};
    if (file_.number < 0) throw FileError("open", path_, errno);
    // The file systems of some clusters have no locks, and fail in another way.
    if (flock(file_.number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        throw FileError(fmt::format("the journal {} is in use by another process", path_));
    if (fstat(file_.number, &status) != 0) throw FileError("read", path_, errno);
    if (!S_ISREG(status.st_mode)) throw FileError(fmt::format("the journal {} must be a regular file", path_));

    study_ = identify(fingerprints);
    const std::string header = header_of(fingerprints[study_]);
    const auto size = static_cast<std::uint64_t>(status.st_size);
    const std::uint64_t sound = size < header.size() ? 0 : index_entries(header.size(), size);
    if (ftruncate(file_.number, static_cast<off_t>(sound)) != 0) throw FileError("write", path_, errno);
    if (sound == 0) write(header);
}

std::size_t Journal::identify(std::span<const std::uint64_t> fingerprints) const {
    const std::string found = read({0, header_of(0).size()});
    for (std::size_t study = 0; study < fingerprints.size(); ++study) {
        if (header_of(fingerprints[study]).starts_with(found)) return study;
    }
    const std::string problem =
        !found.starts_with(magic) ? "is not a journal"
        : !found.starts_with(fmt::format("{}{} ", magic, version))
            ? fmt::format("is a journal in another format than version {}", version)
            : "is the journal of another study: the scenario, its params or the options have changed";
    throw FileError(fmt::format("{} {}\ndelete it, or name another file", path_, problem));
}

// Gives the end of the last whole entry.
std::uint64_t Journal::index_entries(std::uint64_t offset, std::uint64_t end) {
    while (end - offset >= 3 * word_bytes) {
        const std::uint64_t size = word_at(read({offset, word_bytes}), 0);
        if (size > end - offset - 3 * word_bytes) break;
        const std::string entry = read({offset, size + 3 * word_bytes});
        const std::size_t checked = entry.size() - word_bytes;
        if (random::fnv1a64(std::string_view(entry).substr(0, checked)) != word_at(entry, checked)) break;
        blocks_[word_at(entry, word_bytes)].push_back({offset + 2 * word_bytes, size});
        offset += entry.size();
    }
    return offset;
}

void Journal::replay(std::uint64_t job, const std::function<void(const Block&)>& visit) const try {
    const auto found = blocks_.find(job);
    if (found == blocks_.end()) return;
    for (const Extent extent : found->second) {
        const std::string bytes = read(extent);
        store::ByteReader in(bytes);
        visit(decode_block(in));
    }
} catch (const store::SnapshotError& error) {
    throw FileError(
        fmt::format("cannot go on from the journal {}: {}\ndelete it, or name another file", path_, error.what()));
}

void Journal::append(std::uint64_t job, const Block& block) {
    store::ByteWriter contents;
    encode(contents, block);
    store::ByteWriter entry;
    entry.word(contents.bytes.size());
    entry.word(job);
    entry.bytes += contents.bytes;
    entry.word(random::fnv1a64(entry.bytes));
    write(entry.bytes);
}

std::string Journal::read(Extent extent) const {
    std::string bytes(extent.size, '\0');
    const ssize_t size = pread(file_.number, bytes.data(), bytes.size(), static_cast<off_t>(extent.offset));
    if (size < 0) throw FileError("read", path_, errno);
    bytes.resize(static_cast<std::size_t>(size));
    return bytes;
}

void Journal::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(file_.number, bytes.data(), bytes.size());
        if (written < 0) throw FileError("write", path_, errno);
        bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

}  // namespace cbp::study
