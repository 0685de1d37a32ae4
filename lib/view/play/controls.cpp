#include "view/play/controls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "api/session.hpp"
#include "compile/compilation.hpp"
#include "compile/plan/walker.hpp"
#include "sim/dialogue.hpp"
#include "view/play/keys.hpp"

namespace cbp::view {
namespace {

constexpr std::size_t most_waiting = 32;
constexpr std::size_t most_speakers = 9;
constexpr double longest_skip = 60;  // in seconds

// Those for which it matters how long they are down.
std::set<std::string> held_keys(const compile::Compilation& compilation) {
    std::set<std::string> keys;
    compile::Walker walker(compilation.functions);
    walker.on_expression = [&](const syntax::Expr& expr) {
        if (expr.kind == syntax::Expr::Kind::call && expr.name.text == "held" && !expr.parts.empty())
            keys.insert(expr.parts[0]->name.text);
    };
    for (const model::Blueprint* blueprint : compilation.survey.blueprints) {
        walker.walk(*blueprint);
        for (const model::Attachment& attachment : blueprint->components) {
            for (const model::KeyBinding& binding : attachment.hold) keys.insert(binding.key.text);
            for (const model::KeyBinding& binding : attachment.release) keys.insert(binding.key.text);
        }
    }
    for (const model::Machine& machine : compilation.scenario.machines) walker.walk(machine.states);
    for (const model::Component& component : compilation.scenario.components) walker.walk(component.update);
    for (const model::Scene& scene : compilation.scenario.scenes) walker.walk(scene.update);
    return keys;
}

}  // namespace

Controls::Controls(Simulation& simulation) : simulation_(simulation) {
    const api::Session& session = api::session_of(simulation);
    const std::set<std::string> held = held_keys(session.loaded->opened());
    can_talk_ = !session.program.talker_tables.empty();
    const std::vector<std::string> keys = simulation.scenario().keys();
    for (const std::string& key : keys) {
        if (is_terminal_key(key)) bindings_[key] = {key, held.contains(key)};
    }
    // A key such as `jump` or `shift` borrows a letter, from its own name if it can.
    for (const std::string& key : keys) {
        const std::string letters = key + "abcdefghijklmnoprstuvwxyz";
        const auto letter = std::ranges::find_if(
            letters, [&](char one) { return one >= 'a' && one <= 'z' && one != 'q' && is_free({one}); });
        if (!is_terminal_key(key) && letter != letters.end()) bindings_[{*letter}] = {key, held.contains(key)};
    }
}

void Controls::take(const std::string& key) {
    wants_to_quit_ |= key == "end of input" || (key == "q" && is_free(key));
    if (waiting_.size() < most_waiting) waiting_.push_back(key);
}

bool Controls::digits_are_free() const {
    return std::ranges::none_of(bindings_, [](const auto& binding) { return binding.first[0] <= '9'; });
}

std::vector<Entity> Controls::speakers() const {
    std::vector<Entity> list;
    if (!can_talk_ || !digits_are_free() || simulation_.dialogue() || simulation_.status() != Status::running)
        return list;
    const sim::Talker player = sim::player_of(api::session_of(simulation_).context(), 0);
    for (const Entity entity : simulation_.entities()) {
        if (player.part == nullptr || list.size() == most_speakers) break;
        if (entity.id != player.entity && simulation_.has_field(entity, "Speaker.dialogue")) list.push_back(entity);
    }
    return list;
}

void Controls::pick(std::size_t number) {
    const std::optional<Dialogue> talk = simulation_.dialogue();
    if (talk && number <= talk->replies.size() && talk->replies[number - 1].enabled)
        simulation_.choose(talk->replies[number - 1].id);
    if (const std::vector<Entity> list = speakers(); number <= list.size()) simulation_.talk(list[number - 1]);
}

void Controls::skip_line() {
    const auto is_spoken = [&] {
        const std::optional<Dialogue> talk = simulation_.dialogue();
        return talk && talk->replies.empty() && simulation_.status() == Status::running;
    };
    const double last = static_cast<double>(simulation_.tick()) + longest_skip * simulation_.scenario().rate();
    for (bool said = false; !said && is_spoken() && static_cast<double>(simulation_.tick()) < last;) {
        const std::uint64_t seen = simulation_.last_event();
        simulation_.step();
        said = std::ranges::any_of(simulation_.events(seen), [](const Event& event) { return event.kind == "say"; });
    }
}

void Controls::play_tick() {
    std::string key;
    if (!waiting_.empty()) {
        key = std::move(waiting_.front());
        waiting_.pop_front();
    }
    if (key == "enter" && is_free(key)) key = "space";
    if (const auto found = bindings_.find(key); found != bindings_.end()) {
        const bool holds = found->second.is_held && !simulation_.dialogue();
        const double ticks = holds ? std::ceil(hold_seconds * simulation_.scenario().rate()) : 1;
        simulation_.hold(found->second.key, static_cast<std::uint64_t>(ticks));
    } else if (key == "tab") {
        return skip_line();
    } else if (key.size() == 1 && key[0] >= '1' && key[0] <= '9' && digits_are_free()) {
        pick(static_cast<std::size_t>(key[0] - '0'));
    }
    simulation_.step();
}

std::string Controls::help() const {
    std::vector<std::string> parts{is_free("q") ? "q quit" : "ctrl-c quit"};
    if (const std::optional<Dialogue> talk = simulation_.dialogue()) {
        if (!talk->replies.empty())
            parts.emplace_back(digits_are_free() ? "↑ ↓ space, or a number: reply" : "↑ ↓ space: reply");
        if (talk->replies.empty() && is_free("tab")) parts.emplace_back("tab: skip the line");
    } else if (!bindings_.empty()) {
        std::string& keys = parts.emplace_back("keys:");
        for (const auto& [typed, binding] : bindings_)
            keys += " " + (typed == binding.key ? typed : typed + "=" + binding.key);
    }
    return fmt::format("{}", fmt::join(parts, " · "));
}

}  // namespace cbp::view
