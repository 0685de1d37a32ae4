#include <nlohmann/json.hpp>

#include "trace/diff/causes.hpp"
#include "trace/diff/render.hpp"
#include "trace/event.hpp"

namespace cbp::trace::diff {
namespace {

using Json = nlohmann::ordered_json;

const char* name_of(Verdict verdict) {
    constexpr std::array names{"same", "within_tolerance", "reordered", "retimed", "changed"};
    return names.at(static_cast<std::size_t>(verdict));
}

const char* name_of(Change change) {
    constexpr std::array names{"changed", "only_left", "only_right", "drifting", "shifted"};
    return names.at(static_cast<std::size_t>(change));
}

Json event_json(std::uint64_t tick, std::string_view text) {
    const Event event{.tick = tick, .line = text};
    return {{"tick", tick}, {"subject", event.subject()}, {"kind", event.kind()}, {"detail", event.detail()}};
}

Json line_json(const std::optional<Line>& line) {
    if (!line) return nullptr;
    Json json = event_json(line->tick, line->text);
    json["line"] = line->number;
    return json;
}

Json lines_json(const std::vector<Line>& lines) {
    Json json = Json::array();
    for (const Line& line : lines) json.push_back(line_json(line));
    return json;
}

Json divergence_json(const Divergence& divergence, Side side, const Run& run) {
    const Chain chain = chain_of_causes(divergence.events[side], run);
    Json causes = Json::array();
    for (const Cause& cause : chain.causes) {
        Json& json = causes.emplace_back(event_json(cause.tick, cause.text));
        json["rule"] =
            cause.path.empty() ? Json() : Json{{"file", cause.path}, {"line", cause.line}, {"text", cause.excerpt}};
    }
    return {{"event", line_json(divergence.events[side])},
            {"before", lines_json(divergence.before[side])},
            {"after", lines_json(divergence.after[side])},
            {"causes", causes},
            {"more_causes", chain.cut_short}};
}

Json entity_json(const EntitySummary& entity) {
    return {{"name", entity.name},
            {"change", name_of(entity.change)},
            {"agreed", entity.agreed},
            {"min_shift", entity.min_shift},
            {"max_shift", entity.max_shift},
            {"exact", entity.exact},
            {"left", {{"events", entity.events.left}, {"first", line_json(entity.first.left)}}},
            {"right", {{"events", entity.events.right}, {"first", line_json(entity.first.right)}}}};
}

}  // namespace

std::string render_json(const Result& result, const Sides<Run>& runs) {
    Json json{{"ok", result.matches()},
              {"verdict", name_of(result.verdict)},
              {"left", {{"name", result.names.left}, {"events", result.events.left}}},
              {"right", {{"name", result.names.right}, {"events", result.events.right}}},
              {"tolerance", result.tolerance ? Json(*result.tolerance) : Json()},
              {"divergence", nullptr},
              {"counts", {{"matching", result.matching_entities}}},
              {"entities", Json::array()}};
    if (result.divergence) {
        json["divergence"] = {{"left", divergence_json(*result.divergence, Side::left, runs.left)},
                              {"right", divergence_json(*result.divergence, Side::right, runs.right)}};
    }
    for (const Change change : all_changes) json["counts"][name_of(change)] = result.count(change);
    for (const EntitySummary& entity : result.entities) json["entities"].push_back(entity_json(entity));
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace cbp::trace::diff
