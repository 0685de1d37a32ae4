#include "fuzz/support/inputs.hpp"

#include <xxhash.h>

#include <algorithm>
#include <filesystem>

#include "base/read_file.hpp"
#include "store/bytes.hpp"

namespace cbp::fuzz {

std::vector<std::string_view> parts_of(std::string_view input) {
    std::vector<std::string_view> parts;
    for (std::size_t at = 0; at <= input.size(); at += parts.back().size() + 1)
        parts.push_back(input.substr(at, input.find(separator, at) - at));
    return parts;
}

unsigned take_byte(std::string_view& input) {
    if (input.empty()) return 0;
    const auto byte = static_cast<unsigned char>(input.front());
    input.remove_prefix(1);
    return byte;
}

std::string in_project(std::string_view path) { return std::filesystem::path(CBP_SOURCE_DIR) / path; }

std::vector<std::string> project_files(std::initializer_list<std::string_view> folders, std::string_view extension) {
    std::vector<std::string> paths;
    for (const std::string_view folder : folders) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(in_project(folder))) {
            if (entry.path().extension() == extension) paths.push_back(entry.path());
        }
    }
    std::ranges::sort(paths);
    return paths;
}

std::string contents_of(const std::string& path) { return std::get<std::string>(read_from_disk(path)); }

std::vector<std::string> examples_of(const std::string& language) {
    std::vector<std::string> examples;
    for (const std::string& path : project_files({"docs"}, ".md")) {
        const std::string page = contents_of(path);
        for (std::size_t at = 0; (at = page.find("```" + language, at)) != std::string::npos;) {
            at = page.find('\n', at) + 1;
            examples.push_back(page.substr(at, page.find("```", at) - at));
        }
    }
    return examples;
}

std::string resealed(std::string_view snapshot) {
    snapshot.remove_suffix(std::min(snapshot.size(), sizeof(XXH64_hash_t)));
    store::ByteWriter out{std::string(snapshot)};
    out.word(XXH3_64bits(snapshot.data(), snapshot.size()));
    return out.bytes;
}

}  // namespace cbp::fuzz
