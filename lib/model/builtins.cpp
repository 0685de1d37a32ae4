#include "model/builtins.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "syntax/encoding.hpp"

namespace cbp::model {
namespace {

constexpr std::string_view source =
#include "builtins.inc"
    ;

constexpr std::array<BuiltinInfo, 10> infos{{
    {"Transform", Builtin::transform},
    {"Controller", Builtin::controller, false, &keys::controller},
    {"Movement", Builtin::movement, true},
    {"Collider", Builtin::collider, true, &keys::collider},
    {"Animation", Builtin::animation, false, &keys::animation},
    {"Speaker", Builtin::speaker, true},
    {"DialogueController", Builtin::dialogue_controller, true},
    {"MeshFilter", Builtin::mesh_filter},
    {"Camera", Builtin::camera, true},
    {"MeshRenderer", Builtin::mesh_renderer},
}};

// Scalars are searched, not the source, so that a comment cannot change the model.
std::set<Builtin> mentioned(const FileSet& set) {
    std::set<Builtin> found{Builtin::transform};
    for (const ScenarioFile& file : set.files) {
        for (const YamlNode& node : file.tree->nodes) {
            syntax::for_each_word(node.text(), [&](std::string_view word) {
                if (word == "velocity") found.insert(Builtin::movement);
                if (word[0] >= 'A' && word[0] <= 'Z') found.insert(builtin_info(word).builtin);
            });
        }
    }
    if (found.contains(Builtin::dialogue_controller)) found.insert(Builtin::speaker);
    found.erase(Builtin::none);
    return found;
}

}  // namespace

std::span<const BuiltinInfo> builtin_infos() { return infos; }

BuiltinInfo builtin_info(std::string_view name) {
    const auto found = std::ranges::find(infos, name, &BuiltinInfo::name);
    return found == infos.end() ? BuiltinInfo{} : *found;
}

bool is_read_only(Builtin builtin, std::string_view field) {
    switch (builtin) {
    case Builtin::dialogue_controller:
        return field == "state" || field == "node" || field == "talking" || field == "focus" || field == "selected";
    case Builtin::mesh_filter: return field != "mesh";
    case Builtin::mesh_renderer: return field == "on_screen";
    default: return false;
    }
}

std::string_view builtin_source() { return source; }

std::string builtin_source_for(const FileSet& files) {
    const std::set<Builtin> wanted = mentioned(files);
    std::string text;
    bool keeping = false;
    for (std::size_t at = 0; at < source.size();) {
        const std::string_view line = source.substr(at, source.find('\n', at) - at);
        // A component runs from its name, at the margin, to the next one.
        if (const std::size_t name_end = syntax::word_end(line, 0); name_end > 0) {
            keeping = wanted.contains(builtin_info(line.substr(0, name_end)).builtin);
        }
        if (keeping) text.append(line).push_back('\n');
        at += line.size() + 1;
    }
    return text;
}

}  // namespace cbp::model
