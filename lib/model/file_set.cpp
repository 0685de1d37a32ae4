#include "model/file_set.hpp"

#include <filesystem>
#include <map>

#include "base/file_key.hpp"
#include "model/importer.hpp"
#include "syntax/encoding.hpp"

namespace cbp::model {
namespace {

namespace fs = std::filesystem;

class FileWalker {
public:
    FileWalker(Reader& reader, const ReadFile& read, const Importer* importer)
        : reader_(reader), read_(read), importer_(importer) {}

    std::optional<FileSet> walk(const std::string& path, const std::optional<std::string>& text) {
        visit(path, text, {});
        return complete_ ? std::optional(std::move(set_)) : std::nullopt;
    }

private:
    std::nullopt_t refuse(const std::string& path, Span named_at, std::string_view why) {
        reader_.error(
            named_at, fmt::format("cannot read '{}': {}", path, why),
            named_at.known() ? "an include is a scenario file, named relative to the one that includes it" : "");
        return std::nullopt;
    }

    std::optional<std::uint32_t> add(const std::string& path, const std::optional<std::string>& text, Span named_at) {
        if (text && text->size() > limits::file_bytes) {
            return refuse(path, named_at, fmt::format("it is larger than {} MiB", limits::file_bytes >> 20));
        }
        if (const auto stand_in = importer_ != nullptr ? importer_->scenario_for(path, read_) : std::nullopt) {
            // Its name keeps the folder, from which it names the Yarn.
            const std::string bare = path.substr(0, std::max<std::size_t>(path.find_last_not_of('/') + 1, 1));
            return reader_.sources().add(bare + " (as a scenario)", *stand_in);
        }
        auto bytes = text ? *text : read_(path);
        if (const auto* failure = std::get_if<LoadError>(&bytes)) return refuse(path, named_at, failure->message);
        return syntax::add_source(path, std::get<std::string>(std::move(bytes)), reader_.sources(),
                                  reader_.diagnostics());
    }

    // Gives the file's source, or 0.
    std::uint32_t visit(const std::string& path, const std::optional<std::string>& text, Span named_at) {
        const auto [seen, is_new] = seen_.emplace(file_key(path), 0);
        if (!is_new) return seen->second;
        if (seen_.size() > limits::included_files + 1) {
            reader_.error(named_at, fmt::format("more than {} files are included", limits::included_files),
                          "join some");
            complete_ = false;
            return 0;
        }

        ScenarioFile file{add(path, text, named_at).value_or(0)};
        seen->second = file.source;
        if (file.source != 0) file.tree = syntax::parse_yaml(reader_.sources(), file.source, reader_.diagnostics());
        if (!file.tree) {
            complete_ = false;
            return 0;
        }
        if (set_.reach.empty()) first_source_ = file.source;
        const std::size_t place = set_.reach.size();
        set_.reach.emplace_back().set(place);
        for (const YamlNode* item : reader_.items(reader_.fields(file.tree->root, keys::scenario)["include"])) {
            const YamlNode* named = reader_.scalar(item, "the path of a file");
            if (named == nullptr) continue;
            const std::uint32_t source =
                visit(path_beside(reader_.sources(), file.source, named->text()), {}, named->span);
            if (complete_) set_.reach[place] |= set_.reach[source - first_source_];
        }
        return set_.files.emplace_back(std::move(file)).source;
    }

    Reader& reader_;
    const ReadFile& read_;
    const Importer* importer_;
    FileSet set_;
    std::map<std::string, std::uint32_t> seen_;
    std::uint32_t first_source_ = 0;
    bool complete_ = true;
};

}  // namespace

bool FileSet::includes(std::uint32_t includer, std::uint32_t included) const {
    const std::uint32_t first = files.back().source;
    return reach[includer - first][included - first];
}

std::optional<FileSet> read_files(const std::string& path, const std::optional<std::string>& text, const ReadFile& read,
                                  const Importer* importer, Reader& reader) {
    return FileWalker(reader, read, importer).walk(path, text);
}

bool is_replay(const YamlNode& root) {
    const YamlNode* flag = root.find("replay");
    return flag != nullptr && word_of(*flag) == "true";
}

std::string path_beside(const Sources& sources, std::uint32_t source, const std::string& path) {
    return (fs::path(sources.path(source)).parent_path() / path).string();
}

}  // namespace cbp::model
