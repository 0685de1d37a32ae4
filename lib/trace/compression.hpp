// zstd streams. Private to this folder, as is the library's header.
#pragma once

#include <zstd.h>

#include <memory>
#include <string>
#include <string_view>

#include "base/whole_file.hpp"
#include "trace/input.hpp"

namespace cbp::trace {

class Compressor {
public:
    explicit Compressor(std::string path);  // for messages

    void write(std::string_view bytes, bool last, WholeFile& file);

private:
    std::string path_;
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_;
    std::string compressed_;
};

// The bytes of `input`, decompressed if they start as a zstd stream does. A damaged stream throws Malformed.
std::unique_ptr<Input> decompress_if_needed(std::unique_ptr<Input> input);

}  // namespace cbp::trace
