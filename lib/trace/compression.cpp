#include "trace/compression.hpp"

#include <fmt/core.h>

#include <new>
#include <utility>

namespace cbp::trace {
namespace {

constexpr std::size_t magic_bytes = 4;

bool has_zstd_magic(std::string_view start) {
    if (start.size() < magic_bytes) return false;
    std::uint32_t magic = 0;
    for (std::size_t i = 0; i < magic_bytes; ++i)
        magic |= std::uint32_t{static_cast<unsigned char>(start[i])} << (8 * i);
    return magic == ZSTD_MAGICNUMBER || (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

class SniffingInput final : public Input {
public:
    explicit SniffingInput(std::unique_ptr<Input> input) : input_(std::move(input)) {}

    std::size_t read(std::span<char> into) override {
        if (!sniffed_) sniff();
        if (context_) return decompress(into);
        if (unread_.empty()) return input_->read(into);
        const std::size_t size = unread_.copy(into.data(), into.size());
        unread_.remove_prefix(size);
        return size;
    }

    bool rewind() override {
        if (!input_->rewind()) return false;
        sniffed_ = false;
        context_.reset();
        return true;
    }

private:
    // A pipe cannot be rewound, so the bytes that were looked at are kept.
    void sniff() {
        sniffed_ = true;
        buffer_.resize(magic_bytes);
        std::size_t size = 0;
        while (size < magic_bytes) {
            const std::size_t more = input_->read(std::span(buffer_).subspan(size, magic_bytes - size));
            if (more == 0) break;
            size += more;
        }
        if (has_zstd_magic({buffer_.data(), size})) {
            context_.reset(ZSTD_createDCtx());
            if (!context_) throw std::bad_alloc();
            buffer_.resize(ZSTD_DStreamInSize());
        }
        unread_ = {buffer_.data(), size};
    }

    std::size_t decompress(std::span<char> into) {
        ZSTD_outBuffer out{into.data(), into.size(), 0};
        while (out.pos == 0) {
            if (unread_.empty()) unread_ = {buffer_.data(), input_->read(buffer_)};
            const bool at_end = unread_.empty();
            if (at_end && !in_frame_) break;
            ZSTD_inBuffer in{unread_.data(), unread_.size(), 0};
            const std::size_t wanted = ZSTD_decompressStream(context_.get(), &out, &in);
            if (ZSTD_isError(wanted) != 0) {
                throw Malformed(fmt::format("cannot decompress the zstd stream: {}", ZSTD_getErrorName(wanted)));
            }
            unread_.remove_prefix(in.pos);
            in_frame_ = wanted != 0;
            if (at_end && in_frame_ && out.pos == 0) throw Malformed("the zstd stream is cut off");
        }
        return out.pos;
    }

    std::unique_ptr<Input> input_;
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{nullptr, ZSTD_freeDCtx};
    std::string buffer_;
    std::string_view unread_;
    bool sniffed_ = false;
    bool in_frame_ = false;
};

}  // namespace

Compressor::Compressor(std::string path)
    : path_(std::move(path)), context_(ZSTD_createCCtx(), ZSTD_freeCCtx), compressed_(ZSTD_CStreamOutSize(), '\0') {
    if (!context_) throw std::bad_alloc();
    // Without a checksum, damage can decode to a plausible trace.
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
}

void Compressor::write(std::string_view bytes, bool last, WholeFile& file) {
    ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
    std::size_t unwritten = 0;
    do {
        ZSTD_outBuffer out{compressed_.data(), compressed_.size(), 0};
        unwritten = ZSTD_compressStream2(context_.get(), &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(unwritten) != 0) {
            throw FileError(fmt::format("cannot compress {}: {}", path_, ZSTD_getErrorName(unwritten)));
        }
        file.write({compressed_.data(), out.pos});
    } while (last ? unwritten != 0 : in.pos < in.size);
}

std::unique_ptr<Input> decompress_if_needed(std::unique_ptr<Input> input) {
    return std::make_unique<SniffingInput>(std::move(input));
}

}  // namespace cbp::trace
