#include "trace/writer.hpp"

#include "trace/compression.hpp"
#include "trace/json_lines.hpp"

namespace cbp::trace {
namespace {

constexpr std::size_t flush_bytes = std::size_t{128} << 10;
constexpr std::string_view compressed_suffix = ".zst";

}  // namespace

Writer::Writer(const std::string& path) : file_(path) {
    std::string_view name = path;
    if (name.ends_with(compressed_suffix)) {
        compressor_ = std::make_unique<Compressor>(path);
        name.remove_suffix(compressed_suffix.size());
    }
    json_ = name.ends_with(".jsonl");
    buffer_ = json_ ? json_header : header;
    buffer_ += '\n';
}

Writer::~Writer() = default;

void Writer::take(const Event& event) {
    if (json_) {
        append_json_line(buffer_, event);
    } else {
        text_.append(buffer_, event);
    }
    if (buffer_.size() >= flush_bytes) flush(false);
}

void Writer::finish() {
    flush(true);
    file_.commit();
}

void Writer::flush(bool last) {
    if (compressor_) {
        compressor_->write(buffer_, last, file_);
    } else {
        file_.write(buffer_);
    }
    buffer_.clear();
}

}  // namespace cbp::trace
