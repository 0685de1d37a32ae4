#include "yarn/stand_in.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "base/text.hpp"
#include "model/builtins.hpp"
#include "model/reader.hpp"
#include "syntax/encoding.hpp"
#include "yarn/files.hpp"
#include "yarn/plan.hpp"

namespace cbp::yarn {
namespace {

constexpr std::string_view player = "  player: {components: {DialogueController: {}}}\n";

std::string yaml_text(std::string_view text) {
    std::string scalar;
    append_quoted(scalar, text);
    return scalar;
}

// A node's title, unless an entity cannot have that name.
std::string speaker_name(const std::string& title, std::set<std::string>& taken) {
    Sources none;
    Diagnostics ignored;
    std::string name;
    syntax::for_each_word(title, [&](std::string_view word) { name.append(name.empty() ? "" : "_").append(word); });
    const bool is_free = model::Reader(none, ignored).unreserved({name}, "") &&
                         model::builtin_info(name).builtin == model::Builtin::none;
    if (!is_free || name.starts_with('_') || syntax::is_digit(name.front())) name.insert(0, "node_");
    while (!taken.insert(name).second) name += '_';
    return name;
}

std::string speaker(const std::string& name, const std::string& node) {
    return fmt::format("  {}: {{components: {{Speaker: {{dialogue: story, name: {}}}}}}}\n", yaml_text(name),
                       yaml_text(node));
}

std::string with_every_entry(const std::string& path, const ReadFile& read_file) {
    std::string yaml = fmt::format("entities:\n{}", player);
    // The loader reads the files again, and reports what is wrong with them.
    Sources sources;
    Diagnostics ignored;
    const std::optional<Script> script = read_script({{path}}, read_file, sources, ignored);
    if (!script) return yaml;
    const Titles titles(*script);
    std::set<std::string> taken{"player", "listener"};
    for (const Title* entry : titles.entries()) yaml += speaker(speaker_name(entry->name, taken), entry->name);
    return yaml;
}

std::string with_one_talk(const std::string& node) {
    return fmt::format("    start: {}\nentities:\n", yaml_text(node)) + speaker("narrator", "narrator") +
           "  player:\n"
           "    components: {DialogueController: {}}\n"
           "    init: push DialogueController.talk(narrator)\n"
           "    reactions: {on: TalkEnd, do: quit}\n"
           "explore: {moves: [choose]}\n";
}

// The importer adds its input and its duration.
std::string for_plan(const std::filesystem::path& plan, const ReadFile& read_file) {
    const bool has_host = can_read(plan.parent_path() / "testplan.yaml", read_file);
    return fmt::format(
        "{}name: {}\nrate: 0.001\ndialogues:\n  story: {{yarn: {}}}\nentities:\n{}{}"
        "expect: {{event: player talk FREE -> LISTENING}}\n",
        has_host ? "include: testplan.yaml\n" : "", yaml_text(plan.stem().string()),
        yaml_text(plan.filename().string()), player, speaker("narrator", "narrator"));
}

}  // namespace

std::optional<std::string> stand_in_for(const std::string& path, const ReadFile& read_file) {
    if (path.ends_with(plan_extension) && can_read(path, read_file)) return for_plan(path, read_file);
    std::string yarn = path;
    std::string start;
    if (!is_yarn(yarn, read_file)) {
        const std::size_t mark = path.rfind('#');
        if (mark == std::string::npos || path.find('/', mark) != std::string::npos) return std::nullopt;
        yarn = path.substr(0, mark);
        start = path.substr(mark + 1);
        if (yarn.empty() || !is_yarn(yarn, read_file)) return std::nullopt;
    }
    // `story/#Start` is in the folder; `story/` is beside it.
    const std::string bare = start.empty() ? yarn.substr(0, yarn.find_last_not_of('/') + 1) : yarn;
    const std::string file = std::filesystem::path(bare).filename().string();
    const std::string name = std::filesystem::path(yarn.substr(0, yarn.find_last_not_of('/') + 1)).stem().string();
    return fmt::format("name: {}\nduration: 240min\ndialogues:\n  story:\n    yarn: {}\n", yaml_text(name),
                       yaml_text(file.empty() ? "." : file)) +
           (start.empty() ? with_every_entry(yarn, read_file) : with_one_talk(start));
}

}  // namespace cbp::yarn
