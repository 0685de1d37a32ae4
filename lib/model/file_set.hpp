// A scenario's files as YAML. This is the only part of the loader that touches the file system.
#pragma once

#include <bitset>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/read_file.hpp"
#include "model/reader.hpp"

namespace cbp::model {

class Importer;

struct ScenarioFile {
    std::uint32_t source = 0;
    std::unique_ptr<const syntax::YamlTree> tree;
};

struct FileSet {
    std::vector<ScenarioFile> files;  // each after those that it includes, so the main file is last
    // For each source from the main file's on, which of them it includes.
    std::vector<std::bitset<limits::included_files + 1>> reach;

    // Whether one source includes the other, directly or not.
    bool includes(std::uint32_t includer, std::uint32_t included) const;
};

// Nothing if any of the files could not be read as YAML: what is missing would only cause more errors.
std::optional<FileSet> read_files(const std::string& path, const std::optional<std::string>& text, const ReadFile& read,
                                  const Importer* importer, Reader& reader);

// Whether a file, by its root, says `replay: true`.
bool is_replay(const YamlNode& root);

// `path` as seen from the folder of the source that names it.
std::string path_beside(const Sources& sources, std::uint32_t source, const std::string& path);

}  // namespace cbp::model
