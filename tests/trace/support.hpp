// What the tests of this folder share.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "trace/reader.hpp"

namespace cbp::trace {

using Lines = std::vector<std::string>;

class TemporaryFolder {
public:
    TemporaryFolder() : path_(testing::TempDir() + "cbp-test-XXXXXX") { EXPECT_NE(mkdtemp(path_.data()), nullptr); }
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    std::string operator/(const std::string& name) const { return path_ + "/" + name; }
    std::ptrdiff_t files() const { return std::distance(std::filesystem::directory_iterator(path_), {}); }

private:
    std::string path_;
};

inline std::string contents_of(const std::string& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

// Each event as `TICK LINE`.
inline Lines read_all(Reader reader) {
    Lines lines;
    while (const Entry* entry = reader.next())
        lines.push_back(std::to_string(entry->tick) + " " + std::string(entry->line));
    return lines;
}

inline Reader trace_of(const std::string& name, const std::string& events) {
    return Reader::from_memory(name, "# cbp-trace 1\n" + events);
}

// The message of the FileError that `action` throws.
std::string error_of(const auto& action) {
    try {
        action();
    } catch (const FileError& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace cbp::trace
