#include "server/decoding.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>

namespace cbp::server {
namespace {

std::string percent_decoded(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        auto byte = static_cast<unsigned char>(text[at]);
        if (byte == '%') {
            const char* digits = text.data() + at + 1;
            at += 2;
            if (at >= text.size() || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2)
                throw Refusal(400, "a % in the URL must be followed by two hexadecimal digits");
        }
        plain += static_cast<char>(byte);
    }
    return plain;
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view part = text.substr(at, text.find(separator, at) - at);
        if (!part.empty()) parts.push_back(part);
        at += part.size() + 1;
    }
    return parts;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return lower;
}

void read_target(std::string_view target, Request& request) {
    request.path = target.substr(0, target.find('?'));
    for (const std::string_view segment : split(request.path, '/'))
        request.segments.push_back(percent_decoded(segment));
    for (const std::string_view pair : split(target.substr(std::min(request.path.size() + 1, target.size())), '&')) {
        const std::string_view name = pair.substr(0, pair.find('='));
        request.query[percent_decoded(name)] = percent_decoded(pair.substr(std::min(name.size() + 1, pair.size())));
    }
}

Refusal body_too_large(std::size_t most_bytes) {
    return {413, fmt::format("the body is larger than the limit of {} bytes", most_bytes)};
}

std::string decoded_body(std::string body, std::string_view encoding, std::size_t most_bytes) {
    const std::string name = lower_case(encoding);
    if (name.empty() || name == "identity") return body;
    if (name != "gzip" && name != "deflate") throw Refusal(415, "the only Content-Encodings are gzip and deflate");

    constexpr int either_header = 32;
    z_stream stream{.next_in = reinterpret_cast<Bytef*>(body.data()), .avail_in = static_cast<uInt>(body.size())};
    if (inflateInit2(&stream, MAX_WBITS + either_header) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> ends(&stream, inflateEnd);
    std::string plain;
    std::array<char, 16 << 10> piece;
    for (int status = Z_OK; status != Z_STREAM_END || stream.avail_in != 0;) {
        if (status == Z_STREAM_END) inflateReset(&stream);
        stream.next_out = reinterpret_cast<Bytef*>(piece.data());
        stream.avail_out = piece.size();
        status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) throw Refusal(400, "the compressed body is damaged or cut short");
        plain.append(piece.data(), piece.size() - stream.avail_out);
        if (plain.size() > most_bytes) throw body_too_large(most_bytes);
    }
    return plain;
}

}  // namespace cbp::server
