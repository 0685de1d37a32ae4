#include "model/file_set.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <map>

#include "syntax/encoding.hpp"

namespace cbp::model {
namespace {

namespace fs = std::filesystem;

// The same for every path that leads to one file.
std::string file_key(const std::string& path) {
    std::error_code ignored;
    const fs::path canonical = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    return canonical.empty() ? path : canonical.string();
}

class FileWalker {
public:
    explicit FileWalker(Reader& reader) : reader_(reader) {}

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

    std::nullopt_t refuse_size(const std::string& path, Span named_at) {
        return refuse(path, named_at, fmt::format("it is larger than {} MiB", limits::file_bytes >> 20));
    }

    // Every file is read here.
    std::optional<std::string> read_file(const std::string& path, Span named_at) {
        std::error_code failure;
        const fs::file_status status = fs::status(path, failure);
        if (status.type() == fs::file_type::not_found) return refuse(path, named_at, "there is no such file");
        if (failure) return refuse(path, named_at, failure.message());
        if (fs::is_directory(status)) return refuse(path, named_at, "it is a directory");
        // Opening a pipe could block for ever, and a device may have no end.
        if (!fs::is_regular_file(status)) return refuse(path, named_at, "it is not a regular file");
        const std::uintmax_t size = fs::file_size(path, failure);
        if (failure) return refuse(path, named_at, failure.message());
        if (size > limits::file_bytes) return refuse_size(path, named_at);

        std::ifstream stream(path, std::ios::binary);
        std::string bytes(size, '\0');
        if (stream) stream.read(bytes.data(), static_cast<std::streamsize>(size));
        if (!stream.is_open() || stream.bad()) return refuse(path, named_at, std::generic_category().message(errno));
        bytes.resize(stream.gcount());
        return bytes;
    }

    std::optional<std::uint32_t> add(const std::string& path, const std::optional<std::string>& text, Span named_at) {
        if (text && text->size() > limits::file_bytes) return refuse_size(path, named_at);
        std::optional<std::string> bytes = text ? text : read_file(path, named_at);
        if (!bytes) return std::nullopt;
        return syntax::add_source(path, std::move(*bytes), reader_.sources(), reader_.diagnostics());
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

std::optional<FileSet> read_files(const std::string& path, const std::optional<std::string>& text, Reader& reader) {
    return FileWalker(reader).walk(path, text);
}

std::string path_beside(const Sources& sources, std::uint32_t source, const std::string& path) {
    return (fs::path(sources.path(source)).parent_path() / path).string();
}

}  // namespace cbp::model
