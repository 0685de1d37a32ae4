#include "view/play/screen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/session.hpp"
#include "store/describe.hpp"
#include "view/record/gauges.hpp"
#include "view/scenario_json.hpp"
#include "view/text.hpp"

namespace cbp::view {
namespace {

constexpr std::size_t most_said = 200;
constexpr std::size_t most_marks = 5'000;
constexpr std::size_t states_columns = 30;  // at least, beside the map
constexpr std::size_t least_talk_rows = 5;

// The text in quotes at the end of a `say` or a `log`.
std::string words_of(const Event& event) {
    return nlohmann::json::parse(event.detail.substr(event.detail.find('"'))).get<std::string>();
}

std::string states_of(const store::State& state, store::Handle entity) {
    std::string text;
    for (const program::MachineLayout& machine : state.program->shapes[store::table_of(entity)].machines) {
        if (const std::string states = active_states(state, entity, machine); !states.empty()) text += " " + states;
    }
    return text;
}

// A line of Yarn names its character itself, before a colon.
bool names_its_character(const Simulation& simulation, const Event& say) {
    const api::Session& session = api::session_of(simulation);
    const Entity speaker{store::entity_named(session.state(), 0, say.subject)};
    if (!session.state().exists(speaker.id) || !simulation.has_field(speaker, "Speaker.dialogue")) return false;
    const auto name = simulation.get(speaker, "Speaker.dialogue").as<std::string>();
    const auto is_its_yarn = [&](const model::Dialogue& one) { return one.name.text == name && !one.steps.empty(); };
    return words_of(say).find(": ") != std::string::npos &&
           std::ranges::any_of(session.loaded->compiled->model.dialogues, is_its_yarn);
}

}  // namespace

Screen::Screen(const Simulation& simulation, const Controls& controls, bool colour)
    : simulation_(simulation),
      controls_(controls),
      colour_(colour),
      map_(*api::session_of(simulation).loaded->compiled) {}

std::string Screen::styled(const std::string& text, Style style) const {
    constexpr std::array codes{"", "2", "1", "38;5;214", "38;5;246", "7"};
    if (!colour_ || style == Style::plain) return text;
    return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(style)], text);
}

std::string Screen::styled_map_row(const std::string& row) const {
    std::string result;
    for (std::size_t start = 0; start < row.size();) {
        const std::size_t mark = std::min(row.find_first_not_of("#. ", start), row.size());
        result += styled(row.substr(start, mark - start), Style::faint) + styled(row.substr(mark, 1), Style::bold);
        start = mark + 1;
    }
    return result;
}

std::string Screen::shown_name(const std::string& subject) const {
    const store::State& state = api::session_of(simulation_).state();
    const Entity entity{store::entity_named(state, 0, subject)};
    const bool has_name = state.exists(entity.id) && simulation_.has_field(entity, "Speaker.name");
    return has_name ? simulation_.get(entity, "Speaker.name").as<std::string>() : subject;
}

void Screen::read_events() {
    for (const Event& event : simulation_.events(last_event_)) {
        if (event.kind == "talk" && event.detail.starts_with("FREE")) listeners_.insert(event.subject);
        if (event.kind == "talk" && event.detail.ends_with("FREE")) listeners_.erase(event.subject);
        if (event.kind == "log") said_.push_back({event.subject + " logs: " + words_of(event), Style::faint});
        if (event.kind == "say") {
            const bool is_reply = listeners_.contains(event.subject);
            const bool is_named = !is_reply && names_its_character(simulation_, event);
            said_.push_back({(is_named ? "" : shown_name(event.subject) + ": ") + words_of(event),
                             is_reply ? Style::player : Style::speaker});
        }
        if (said_.size() > most_said) said_.pop_front();
    }
    last_event_ = simulation_.last_event();
}

// The first letter of its name that no other name has taken.
char Screen::letter_of(Entity entity) {
    const std::string name = simulation_.name(entity);
    const auto [found, is_new] = letters_.try_emplace(name.substr(0, name.find('#')), '?');
    for (const char letter : is_new ? found->first + "ABCDEFGHIJKLMNOPQRSTUVWXYZ" : "") {
        const bool is_letter = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
        if (is_letter && std::ranges::none_of(letters_, [&](const auto& other) { return other.second == letter; }))
            return found->second = letter;
    }
    return found->second;
}

std::vector<std::string> Screen::overview(std::size_t columns, std::size_t rows) {
    const store::State& state = api::session_of(simulation_).state();
    std::vector<Entity> entities = simulation_.entities();
    entities.resize(std::min(entities.size(), most_marks));
    std::vector<TextMap::Mark> marks;
    std::vector<std::string> notes;
    // Those with a state are what one watches, so they come first and lie on top.
    for (const bool with_state : {true, false}) {
        for (const Entity entity : entities) {
            const program::Shape& shape = state.program->shapes[store::table_of(entity.id)];
            if (shape.machines.empty() == with_state) continue;
            const program::Slot* place = position_slot(shape);
            const bool is_placed = place != nullptr && state.holds(entity.id, place->guard);
            if (is_placed) marks.push_back({vec_in(state, entity.id, *place), letter_of(entity)});
            // A shot that flies off must not shrink the map.
            if (is_placed && (simulation_.tick() == 0 || with_state || state.identity(entity.id).name.index == 0))
                map_.include(marks.back().position);
            if (notes.size() < rows && (with_state || is_placed))
                notes.push_back(fmt::format("{} {}{}", is_placed ? marks.back().letter : ' ', simulation_.name(entity),
                                            states_of(state, entity.id)));
        }
    }
    std::vector<std::string> variables;
    for (const program::Slot& slot : state.program->shapes[program::world_table].slots) {
        if (slot.role == program::Slot::Role::data && slot.name.starts_with("world.") && variables.size() < rows / 2)
            variables.push_back(fmt::format("  {} = {}", slot.name, value_text(state, store::none, slot)));
    }
    notes.resize(std::min(notes.size(), rows - variables.size()));
    notes.insert(notes.end(), variables.begin(), variables.end());

    const std::vector<std::string> map = map_.draw(marks, columns - std::min(columns, states_columns), rows);
    const std::size_t left = map.empty() ? 0 : map[0].size() + 2;
    std::vector<std::string> lines(std::max(map.size(), notes.size()));
    for (std::size_t row = 0; row < lines.size(); ++row) {
        lines[row] = row < map.size() ? styled_map_row(map[row]) + "  " : std::string(left, ' ');
        if (row < notes.size()) lines[row] += clipped(printable(notes[row]), columns - left);
    }
    return lines;
}

std::vector<Screen::Line> Screen::choices(std::size_t most) const {
    std::vector<Line> lines;
    std::size_t selected = 0;
    for (const Dialogue::Reply& reply : simulation_.dialogue().value_or(Dialogue{}).replies) {
        if (reply.selected) selected = lines.size();
        lines.push_back({fmt::format("{} {} {}{}", reply.selected ? ">" : " ", lines.size() + 1,
                                     reply.text.empty() ? reply.id : reply.text, reply.enabled ? "" : " (not now)"),
                         reply.selected  ? Style::selected
                         : reply.enabled ? Style::plain
                                         : Style::faint});
    }
    std::string menu;
    std::size_t number = 0;
    for (const Entity speaker : controls_.speakers())
        menu += fmt::format("  {} {}", ++number, shown_name(simulation_.name(speaker)));
    if (!menu.empty()) lines.push_back({"Talk to:" + menu});
    if (selected >= most) lines.erase(lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(selected + 1 - most));
    lines.resize(std::min(lines.size(), most));
    return lines;
}

std::vector<Screen::Line> Screen::transcript(std::size_t columns, std::size_t most) const {
    std::vector<Line> lines;
    for (auto said = said_.rbegin(); said != said_.rend() && lines.size() < most; ++said) {
        const std::vector<std::string> parts = wrapped(printable(said->text), columns, most - lines.size());
        for (auto part = parts.rbegin(); part != parts.rend(); ++part) lines.push_back({*part, said->style});
    }
    std::ranges::reverse(lines);
    return lines;
}

std::vector<std::string> Screen::draw(std::size_t columns, std::size_t rows) {
    read_events();
    const api::Session& session = api::session_of(simulation_);
    std::vector<std::string> screen;
    const auto add = [&](const Line& line) {
        screen.push_back(styled(clipped(printable(line.text), columns), line.style));
    };
    const std::string scenes = active_scenes(session.state());
    add({fmt::format("{} · {:.1f} s · tick {}{}{}{}", title_of(*session.loaded->compiled),
                     static_cast<double>(simulation_.tick()) / session.program.rate, simulation_.tick(),
                     scenes.empty() ? "" : " · " + scenes, states_of(session.state(), store::none),
                     simulation_.paused() ? " · paused" : ""),
         Style::bold});

    constexpr std::size_t frame_rows = 4;  // the heading, the help, and a gap by each part
    const std::size_t room = rows - std::min(rows, frame_rows);
    add({});
    std::ranges::move(overview(columns, room - std::min(room, std::max(least_talk_rows, room * 2 / 5))),
                      std::back_inserter(screen));
    add({});
    const std::size_t left = rows - std::min(rows, screen.size() + 1);
    const std::vector<Line> offered = choices(left - std::min<std::size_t>(left, 1));
    std::ranges::for_each(transcript(columns, left - offered.size()), add);
    std::ranges::for_each(offered, add);
    screen.resize(rows - 1);
    add({controls_.help(), Style::faint});
    return screen;
}

}  // namespace cbp::view
