// An append-only file of what runs gave, from which an interrupted study goes on.
//
// A line `cbp-journal VERSION FINGERPRINT`, and then entries: a size, the hash of a job, a block of it, a checksum.
#pragma once

#include <functional>
#include <map>

#include "study/runs.hpp"

namespace cbp::study {

// Every failure throws FileError.
class Journal {
public:
    static constexpr int version = 1;

    // Starts the file for the first of these studies, or goes on with it for any. An entry that was cut short is
    // dropped. A file that is the journal of none of them, or that another process is using, is refused and left as it
    // is.
    Journal(std::string path, std::span<const std::uint64_t> fingerprints);

    // The place of its fingerprint among those.
    std::size_t study() const { return study_; }
    // Gives the blocks that it has of a job, in the order in which they were appended.
    void replay(std::uint64_t job, const std::function<void(const Block&)>& visit) const;
    void append(std::uint64_t job, const Block& block);

private:
    struct Descriptor {
        explicit Descriptor(int opened) : number(opened) {}
        Descriptor(const Descriptor&) = delete;
        ~Descriptor();

        int number;
    };
    struct Extent {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };

    std::size_t identify(std::span<const std::uint64_t> fingerprints) const;
    std::uint64_t index_entries(std::uint64_t offset, std::uint64_t end);
    std::string read(Extent extent) const;
    void write(std::string_view bytes);

    std::string path_;
    Descriptor file_;
    std::size_t study_ = 0;
    std::map<std::uint64_t, std::vector<Extent>> blocks_;  // by job
};

}  // namespace cbp::study
