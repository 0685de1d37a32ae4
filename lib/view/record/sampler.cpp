#include "view/record/sampler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/draw_list.hpp"
#include "store/describe.hpp"
#include "view/json.hpp"

namespace cbp::view {

using store::Handle;

void Sampler::follow(const store::State& state, Handle handle, std::uint64_t tick) {
    const program::Program& program = *state.program;
    const auto [gauges, is_new] = gauges_.try_emplace(store::table_of(handle));
    if (is_new) gauges->second = gauges_of(program, gauges->first);
    const std::string prefab =
        handle == store::none ? "" : program.texts[program.makers[state.identity(handle).name.maker].prefab];
    const std::optional<std::size_t> entity =
        tracks_.add_entity(store::name_of(state, handle), prefab == "-" ? "" : prefab, gauges->second.size());
    if (!entity) return;
    Followed& followed = followed_.emplace_back(
        Followed{handle, &gauges->second, *entity, tracks_.track(*entity, Topic::alive, "alive")});
    for (const Gauge& gauge : gauges->second) {
        followed.tracks.push_back(tracks_.track(*entity, gauge.topic, gauge.name));
        followed.seen.resize(followed.seen.size() + gauge.smalls.size() + gauge.words.size());
    }
    tracks_.set(followed.alive, tick, "1");
    read(state, followed, tick, nullptr);
}

// Without `due`, it reads every gauge, changed or not.
void Sampler::read(const store::State& state, Followed& followed, std::uint64_t tick, const Topics* due) {
    const store::Table& table = state.tables[store::table_of(followed.handle)];
    const program::Id row = store::row_of(followed.handle);
    program::Word* seen = followed.seen.data();
    for (std::size_t place = 0; place < followed.tracks.size(); ++place) {
        const Gauge& gauge = (*followed.gauges)[place];
        if (due != nullptr && !(*due)[static_cast<std::size_t>(gauge.topic)]) {
            seen += gauge.smalls.size() + gauge.words.size();
            continue;
        }
        bool changed = due == nullptr;
        const auto note = [&](program::Word word) { changed |= std::exchange(*seen++, word) != word; };
        for (const program::Id column : gauge.smalls) note(table.smalls(column)[row]);
        for (const program::Operand word : gauge.words) note(state.get(table, row, word));
        if (changed) tracks_.set(followed.tracks[place], tick, gauge.read(state, followed.handle));
    }
}

void Sampler::sample_draw_list(const store::State& state, std::uint64_t tick) {
    const program::Scenery& scenery = state.program->scenery;
    const sim::DrawList list = sim::draw_list(state, 0);
    std::map<Handle, std::string> items;
    for (const sim::DrawItem& item : list.items) {
        if (!item.on_screen) continue;
        json::append(items.try_emplace(item.entity, "[").first->second,
                     fmt::format("[{},{},{}]", item.mesh - scenery.meshes.data(), json::text(item.material),
                                 json::list(item.matrix.cells, [](double cell) {
                                     return std::isfinite(cell) ? fmt::format("{:.5g}", cell) : "0";
                                 })));
    }
    for (const Followed& followed : followed_) {
        const program::Id table = store::table_of(followed.handle);
        if (std::ranges::binary_search(scenery.renderers, table, {}, &program::RendererPart::table)) {
            tracks_.set(tracks_.track(followed.entity, Topic::draw, "items"), tick,
                        items.try_emplace(followed.handle, "[").first->second + "]");
        }
    }
    const auto camera = std::ranges::find(scenery.cameras, store::table_of(list.camera), &program::CameraPart::table);
    if (camera != scenery.cameras.end()) {
        tracks_.set(tracks_.track(Tracks::world, Topic::draw, "aspect"), tick,
                    json::number(state.number(list.camera, camera->aspect)));
    }
}

void Sampler::sample(const store::State& state, std::uint64_t tick) {
    const bool is_first = followed_.empty();
    Topics due{};
    for (std::size_t topic = 0; topic < topic_count; ++topic)
        due[topic] = tracks_.keeps(static_cast<Topic>(topic), tick);
    std::erase_if(followed_, [&](Followed& followed) {
        if (followed.handle == store::none || state.exists(followed.handle)) return false;
        if (state.readable(followed.handle)) read(state, followed, tick, nullptr);
        tracks_.set(followed.alive, tick, "0");
        return true;
    });
    for (Followed& followed : followed_) read(state, followed, tick, &due);

    if (is_first) follow(state, store::none, tick);
    const std::vector<Handle>& roster = state.worlds[0].roster;
    const auto serial = [&](Handle entity) { return state.identity(entity).serial; };
    for (auto born = std::ranges::upper_bound(roster, last_serial_, {}, serial); born != roster.end(); ++born) {
        last_serial_ = serial(*born);
        if (state.exists(*born)) follow(state, *born, tick);
    }
    if (!state.program->scenery.renderers.empty() && (is_first || due[static_cast<std::size_t>(Topic::draw)]))
        sample_draw_list(state, tick);
}

}  // namespace cbp::view
