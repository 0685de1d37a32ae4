// The encoding of snapshots: LEB128 numbers, little-endian words, and strings that start with their length.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cbp::store {

// A snapshot cannot be used. The message says why, without naming the file.
class SnapshotError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class ByteWriter {
public:
    void number(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
        bytes += static_cast<char>(value);
    }
    void word(std::uint64_t value) {
        for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(value >> shift);
    }
    void text(std::string_view value) {
        number(value.size());
        bytes += value;
    }

    std::string bytes;
};

// Throws SnapshotError rather than read past the end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    static void require(bool sound) {
        if (!sound) throw SnapshotError("it is damaged: its contents make no sense");
    }

    std::uint64_t number() {
        std::uint64_t value = 0;
        for (int shift = 0;; shift += 7) {
            require(shift < 64);
            const auto byte = static_cast<unsigned char>(take(1)[0]);
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) return value;
        }
    }
    std::uint64_t below(std::uint64_t end) {
        const std::uint64_t value = number();
        require(value < end);
        return value;
    }
    // Of items that each take a byte or more, so that a false one cannot ask for much memory.
    std::size_t count() { return below(rest_.size()); }
    std::uint64_t word() {
        std::uint64_t value = 0;
        const std::string_view bytes = take(8);
        for (int place = 0; place < 8; ++place)
            value |= std::uint64_t{static_cast<unsigned char>(bytes[place])} << (8 * place);
        return value;
    }
    std::string_view text() { return take(number()); }
    bool at_end() const { return rest_.empty(); }

private:
    std::string_view take(std::uint64_t size) {
        require(size <= rest_.size());
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    std::string_view rest_;
};

}  // namespace cbp::store
