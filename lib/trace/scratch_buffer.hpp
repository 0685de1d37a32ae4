// Bytes that may be too many for memory.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace cbp::trace {

// Whenever `memory_bytes` have gathered they move to an unnamed file in $TMPDIR. Failures throw FileError.
class ScratchBuffer {
public:
    explicit ScratchBuffer(std::size_t memory_bytes) : memory_bytes_(memory_bytes) {}
    ScratchBuffer(const ScratchBuffer&) = delete;
    ScratchBuffer& operator=(const ScratchBuffer&) = delete;
    ~ScratchBuffer();

    void append(std::string_view bytes);
    std::uint64_t size() const { return spilled_ + tail_.size(); }
    // Fills `into` from `offset` on, as far as there are bytes, and says how many.
    std::size_t read(std::uint64_t offset, std::span<char> into) const;

private:
    void spill();

    std::size_t memory_bytes_;
    std::string tail_;
    std::uint64_t spilled_ = 0;
    std::string name_;  // for messages
    int descriptor_ = -1;
};

}  // namespace cbp::trace
