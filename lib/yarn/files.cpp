#include "yarn/files.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>

#include "syntax/encoding.hpp"
#include "syntax/yaml.hpp"
#include "yarn/parse.hpp"
#include "yarn/plan.hpp"

namespace cbp::yarn {
namespace {

namespace fs = std::filesystem;
using syntax::YamlNode;

bool is_folder(const fs::path& path, const ReadFile& read_file) {
    const auto bytes = read_file(path.empty() ? "." : path.string());
    const auto* failure = std::get_if<LoadError>(&bytes);
    return failure != nullptr && failure->is_folder;
}

// In order of their paths. As in Unity, what starts with '.' or ends with '~' is hidden.
std::vector<fs::path> scripts_under(const fs::path& folder, const ReadFile& read_file) {
    std::vector<fs::path> found;
    if (!is_folder(folder, read_file)) return found;
    std::error_code failure;
    for (fs::recursive_directory_iterator entry(folder / ".", fs::directory_options::skip_permission_denied, failure),
         end;
         entry != end; entry.increment(failure)) {
        const std::string name = entry->path().filename().string();
        if (name.starts_with('.') || name.ends_with('~'))
            entry.disable_recursion_pending();
        else if (name.ends_with(".yarn"))
            found.push_back(entry->path().lexically_normal());
    }
    std::ranges::sort(found);
    return found;
}

// `**` is any number of folders.
bool matches(const fs::path& pattern, const fs::path& path) {
    const std::vector<fs::path> parts(path.begin(), path.end());
    std::vector<bool> reached(parts.size() + 1);
    reached[0] = true;
    for (const fs::path& glob : pattern) {
        std::vector<bool> next(reached.size());
        for (std::size_t count = 0; count < next.size(); ++count) {
            if (glob == "**")
                next[count] = reached[count] || (count > 0 && next[count - 1]);
            else if (count > 0)
                next[count] = reached[count - 1] && fnmatch(glob.c_str(), parts[count - 1].c_str(), FNM_CASEFOLD) == 0;
        }
        reached = std::move(next);
    }
    return reached.back();
}

class ScriptReader {
public:
    ScriptReader(const ReadFile& read_file, Sources& sources, Diagnostics& diagnostics)
        : read_file_(read_file), sources_(sources), diagnostics_(diagnostics) {}

    std::optional<Script> read(const std::vector<Name>& paths) {
        for (const auto& [path, span] : paths) {
            if (path.ends_with(".yarnproject")) {
                read_project(path, span);
            } else if (path.ends_with(plan_extension)) {
                read_plan(path, span);
            } else if (path.ends_with(".yarn") || !is_folder(path, read_file_)) {
                read_one(path, span);
            } else {
                for (const fs::path& file : scripts_under(path, read_file_)) read_one(file, span);
            }
        }
        if (sound_ && script_.nodes.empty())
            refuse(paths.front().span, fmt::format("there is no Yarn node in '{}'", paths.front().text));
        return sound_ ? std::optional(std::move(script_)) : std::nullopt;
    }

private:
    void refuse(Span span, std::string message) {
        diagnostics_.error(span, std::move(message));
        sound_ = false;
    }

    std::optional<std::uint32_t> add(const std::string& path, Span named_at) {
        auto bytes = read_file_(path);
        if (const auto* failure = std::get_if<LoadError>(&bytes)) {
            refuse(named_at, fmt::format("cannot read '{}': {}", path, failure->message));
            return std::nullopt;
        }
        const auto source = syntax::add_source(path, std::get<std::string>(std::move(bytes)), sources_, diagnostics_);
        sound_ &= source.has_value();
        return source;
    }

    void read_one(const fs::path& path, Span named_at) {
        if (!seen_.insert(path.lexically_normal()).second) return;
        if (const auto source = add(path.string(), named_at)) sound_ &= parse(sources_, *source, script_, diagnostics_);
    }

    // A plan is about the script of the same name, or else about its whole folder.
    void read_plan(const fs::path& path, Span named_at) {
        script_.plan = add(path.string(), named_at).value_or(0);
        if (script_.plan == 0) return;
        const fs::path namesake = fs::path(path).replace_extension(".yarn");
        if (can_read(namesake, read_file_)) return read_one(namesake, named_at);
        for (const fs::path& file : scripts_under(path.parent_path(), read_file_)) read_one(file, named_at);
    }

    // As seen from the project's folder.
    static std::vector<fs::path> patterns_in(const YamlNode* list) {
        std::vector<fs::path> patterns;
        for (const YamlNode* item : list != nullptr ? std::span(list->items) : std::span<const YamlNode* const>()) {
            std::string pattern = item->text();
            std::ranges::replace(pattern, '\\', '/');
            patterns.push_back(fs::path(pattern).lexically_normal());
        }
        return patterns;
    }

    // A project is JSON, which the YAML parser reads with the places of its mistakes.
    void read_project(const fs::path& path, Span named_at) {
        const auto source = add(path.string(), named_at);
        const auto tree = source ? syntax::parse_yaml(sources_, *source, diagnostics_) : nullptr;
        sound_ &= tree != nullptr;
        if (!tree) return;
        const YamlNode& project = *tree->root;
        const YamlNode* wanted = project.find("sourceFiles");
        if (!project.is_map() || (wanted != nullptr && !wanted->is_list()))
            return refuse(project.span, "a Yarn project is a JSON object, with a list of `sourceFiles`");
        if (const YamlNode* language = project.find("baseLanguage")) script_.language = language->text();

        const fs::path folder = path.parent_path().empty() ? "." : path.parent_path();
        const std::vector<fs::path> excluded = patterns_in(project.find("excludeFiles"));
        for (const fs::path& pattern : wanted != nullptr ? patterns_in(wanted) : std::vector<fs::path>{"**/*.yarn"}) {
            fs::path fixed = pattern;
            while (fixed.string().find('*') != std::string::npos) fixed = fixed.parent_path();
            if (fixed == pattern) read_one((folder / pattern).lexically_normal(), project.span);
            for (const fs::path& file : scripts_under(folder / fixed, read_file_)) {
                const fs::path inside = fixed / file.lexically_relative((folder / fixed).lexically_normal());
                const auto excludes = [&](const fs::path& one) {
                    return matches(one, inside) || matches(one / "**", inside);
                };
                if (matches(pattern, inside) && std::ranges::none_of(excluded, excludes)) read_one(file, project.span);
            }
        }
    }

    const ReadFile& read_file_;
    Sources& sources_;
    Diagnostics& diagnostics_;
    Script script_;
    std::set<fs::path> seen_;
    bool sound_ = true;
};

}  // namespace

bool can_read(const std::string& path, const ReadFile& read_file) {
    return std::holds_alternative<std::string>(read_file(path));
}

bool is_yarn(const std::string& path, const ReadFile& read_file) {
    if (path.ends_with(".yaml") || path.ends_with(".yml")) return false;
    if (path.ends_with(".yarn") || path.ends_with(".yarnproject")) return can_read(path, read_file);
    return !scripts_under(path, read_file).empty();
}

std::optional<Script> read_script(const std::vector<Name>& paths, const ReadFile& read_file, Sources& sources,
                                  Diagnostics& diagnostics) {
    return ScriptReader(read_file, sources, diagnostics).read(paths);
}

}  // namespace cbp::yarn
