#include "base/read_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <filesystem>
#include <fstream>

namespace cbp {

std::variant<std::string, LoadError> read_file_up_to(const std::string& path, std::size_t most_bytes) {
    namespace fs = std::filesystem;
    std::error_code failure;
    const fs::file_status status = fs::status(path, failure);
    if (status.type() == fs::file_type::not_found) return LoadError{"there is no such file"};
    if (failure) return LoadError{failure.message()};
    if (fs::is_directory(status)) return LoadError{"it is a directory", true};
    // Opening a pipe could block for ever, and a device may have no end.
    if (!fs::is_regular_file(status)) return LoadError{"it is not a regular file"};
    const std::uintmax_t size = fs::file_size(path, failure);
    if (failure) return LoadError{failure.message()};
    if (size > most_bytes) return LoadError{fmt::format("it is larger than {} MiB", most_bytes >> 20)};

    std::ifstream stream(path, std::ios::binary);
    std::string bytes(size, '\0');
    if (stream) stream.read(bytes.data(), static_cast<std::streamsize>(size));
    if (!stream.is_open() || stream.bad()) return LoadError{std::generic_category().message(errno)};
    bytes.resize(stream.gcount());
    return bytes;
}

}  // namespace cbp
