// The input script, and the moves that `explore` makes in its place.
#include "model/loader.hpp"
#include "syntax/to_yaml.hpp"

namespace cbp::model {
namespace {

void read_step(Loader& loader, const YamlNode& node) {
    const Fields fields = loader.fields(&node, keys::step);
    if (node.is_null() || (node.is_map() && node.entries.empty())) {
        loader.error(node.span, "this input step has nothing in it", "give it something to do, such as 'press: space'");
    }
    if (fields["for"] != nullptr && fields["hold"] == nullptr) {
        loader.error(fields.key_span("for"), "'for' goes only with 'hold'",
                     "a press lasts one tick; to let time pass, use 'wait'");
    }
    InputStep step{.span = node.span,
                   .at = loader.value(fields["at"]),
                   .wait = loader.value(fields["wait"]),
                   .when = loader.value(fields["when"]),
                   .by = loader.value(fields["by"]),
                   .check = loader.value(fields["check"]),
                   .releases = loader.labels(fields["release"], "a key"),
                   .holds = loader.labels(fields["hold"], "a key"),
                   .presses = loader.labels(fields["press"], "a key"),
                   .hold_for = loader.value(fields["for"]),
                   .body = loader.block(fields["do"]),
                   .talk = loader.value(fields["talk"])};
    if (fields["as"] != nullptr) step.actor = loader.label(fields["as"], "an entity");
    const std::vector<Name> choices = loader.labels(fields["choose"], "a reply");
    if (!choices.empty()) step.choose = choices.front();
    const ExprPtr by = step.by;
    loader.scenario.input.push_back(std::move(step));
    for (std::size_t i = 1; i < choices.size(); ++i) {
        loader.scenario.input.push_back({.span = choices[i].span, .by = by, .choose = choices[i]});
    }
}

std::optional<Explore::Move> read_move(Loader& loader, const YamlNode& node) {
    using Kind = Explore::Move::Kind;
    if (!node.is_map()) {
        const int word = loader.choice(&node, {"talk", "choose"});
        return word < 0 ? std::nullopt : std::optional(Explore::Move{word == 0 ? Kind::talk : Kind::choose});
    }
    const Fields fields = loader.fields(&node, keys::move);
    if (node.entries.size() != 1) {
        loader.error(node.span, "a move has one of 'press', 'hold', 'do' and 'wait'",
                     "give each move its own list item");
        return std::nullopt;
    }
    if (fields["press"] != nullptr) return Explore::Move{Kind::press, loader.label(fields["press"], "a key")};
    if (fields["hold"] != nullptr) return Explore::Move{Kind::hold, loader.label(fields["hold"], "a key")};
    if (fields["do"] != nullptr) return Explore::Move{.kind = Kind::run, .body = loader.block(fields["do"])};
    if (fields["wait"] != nullptr) return Explore::Move{.kind = Kind::wait, .time = loader.value(fields["wait"])};
    return std::nullopt;
}

}  // namespace

void read_input(Loader& loader) {
    for (const YamlNode* item : loader.top_items("input")) {
        if (!loader.is_replaced(*item)) read_step(loader, *item);
    }
}

void read_explore(Loader& loader) {
    const std::vector<const YamlNode*> values = loader.top_values("explore");
    if (values.empty()) return;
    const Fields fields = loader.fields(values.back(), keys::explore);
    for (const YamlNode* item : loader.items(fields["moves"])) {
        if (auto move = read_move(loader, *item))
            loader.scenario.explore.moves.emplace_back(std::move(*move)).yaml = syntax::to_yaml(*item);
    }
    loader.scenario.explore.goal = loader.value(fields["goal"]);
}

}  // namespace cbp::model
