// Writes a trace file.
#pragma once

#include <memory>
#include <string>

#include "base/whole_file.hpp"
#include "trace/event.hpp"
#include "trace/text_lines.hpp"

namespace cbp::trace {

class Compressor;

// The path picks the format: JSON Lines for `.jsonl` and text otherwise, compressed if `.zst` follows. `-` is text on
// standard output. The file appears on finish(), or not at all (see WholeFile). Failures throw FileError.
class Writer final : public Sink {
public:
    explicit Writer(const std::string& path);
    ~Writer() override;

    void take(const Event& event) override;
    void finish();  // once, and last

private:
    void flush(bool last);

    WholeFile file_;
    std::unique_ptr<Compressor> compressor_;
    bool json_ = false;
    TextEncoder text_;
    std::string buffer_;
};

}  // namespace cbp::trace
