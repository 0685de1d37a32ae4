// Looking at a run.
#include <fmt/format.h>

#include "api/session.hpp"
#include "compile/compilation.hpp"
#include "sim/draw_list.hpp"
#include "sim/talk.hpp"
#include "store/describe.hpp"

namespace cbp {
namespace api {
namespace {

std::vector<NamedValue> fields_of(const Session& session, store::Handle entity) {
    std::vector<NamedValue> values;
    for (const Field& field : session.loaded->fields(store::table_of(entity)).all()) {
        if (!field.is_axis && session.state().holds(entity, field.guard))
            values.push_back({field.name, read(session.state(), field, entity)});
    }
    return values;
}

std::vector<ActiveStates> states_of(const Session& session, store::Handle entity) {
    std::vector<ActiveStates> all;
    for (const program::MachineLayout& layout : session.program.shapes[store::table_of(entity)].machines) {
        const program::Machine& machine = session.program.machines[layout.machine];
        ActiveStates active{machine.name};
        for (std::size_t state = 1; state < layout.active.size(); ++state) {
            if (session.state().holds(entity, layout.active[state]))
                active.states.push_back(machine.states[state].name);
        }
        if (!active.states.empty()) all.push_back(std::move(active));
    }
    return all;
}

Id kind_named(const Session& session, std::string_view name) {
    const compile::Names& known = session.loaded->opened().survey.kinds;
    if (!known.contains(name))
        throw not_found(fmt::format("'{}' is not a prefab or a tag", name), name,
                        std::vector(known.begin(), known.end()));
    const std::vector<program::EntityKind>& kinds = session.program.kinds;
    return static_cast<Id>(std::ranges::find(kinds, name, &program::EntityKind::name) - kinds.begin());
}

// Empty if it has none, or if it cannot be worked out yet.
std::string first_line(const Session& session, const sim::Talk& talk, store::Handle listener, Id position) {
    const std::vector<program::Beat>& beats = talk.script()->beats;
    while (position < beats.size() && beats[position].kind == program::Beat::Kind::run) ++position;
    if (position == beats.size() || !beats[position].is_reply) return {};
    const Id block = beats[position].block;
    const Trial trial(session.context(), session.program, block, Trial::written_by(session.program, block),
                      talk.partner(), &listener);
    const auto [site, words] = trial.effect(program::Site::Kind::say);
    std::string text;
    if (site != nullptr && !trial.fault())
        store::append_parts(text, session.state(), std::span(site->types).subspan(1), words + 1);
    return text;
}

}  // namespace

store::Handle Session::readable(Entity entity) const {
    if (!is_readable(state(), entity)) throw not_found("the entity is none, or is long gone", {}, {});
    return entity.id;
}

store::Handle Session::living(Entity entity) const {
    if (!state().exists(readable(entity))) throw conflict(store::name_of(state(), entity.id) + " has been destroyed");
    return entity.id;
}

const Field& Session::field(store::Handle entity, std::string_view name) const {
    const Fields& fields = loaded->fields(store::table_of(entity));
    const Field* found = fields.find(name, state().tables[store::table_of(entity)], store::row_of(entity));
    if (found != nullptr) return *found;
    throw not_found(fmt::format("{} has no '{}'", store::name_of(state(), entity), name), name,
                    fields.named(name).empty() ? fields.names() : std::vector<std::string>());
}

}  // namespace api

std::vector<Entity> Simulation::entities(std::string_view kind) const {
    const store::State& state = session_->state();
    const store::World& world = state.worlds[0];
    std::vector<Entity> living;
    for (const store::Handle entity : kind.empty() ? world.roster : world.members[api::kind_named(*session_, kind)]) {
        // A fault can leave some that are named but have no values.
        if (state.identity(entity).life() == store::Life::alive) living.push_back({entity});
    }
    return living;
}

Entity Simulation::entity(std::string_view name) const {
    const store::Handle found = session_->names.find(session_->state(), name);
    if (found != store::none) return {found};
    const api::Loaded& loaded = *session_->loaded;
    throw api::not_found(fmt::format("there is no entity '{}'", name), name,
                         loaded.sealed ? std::vector<std::string>() : compile::keys_of(loaded.opened().name_ids));
}

bool Simulation::exists(Entity entity) const {
    return api::is_readable(session_->state(), entity) && session_->state().exists(entity.id);
}

std::string Simulation::name(Entity entity) const {
    return store::name_of(session_->state(), session_->readable(entity));
}

std::string Simulation::prefab(Entity entity) const {
    const program::Program& program = session_->program;
    const std::string& name =
        program.texts[program.makers[session_->state().identity(session_->readable(entity)).name.maker].prefab];
    return name == "-" ? "" : name;
}

std::vector<std::string> Simulation::components(Entity entity) const {
    std::vector<std::string> names;
    for (const program::Part& part : session_->program.shapes[store::table_of(session_->readable(entity))].parts) {
        if (session_->state().holds(entity.id, part.present)) names.push_back(part.name);
    }
    return names;
}

std::vector<ActiveStates> Simulation::states(Entity entity) const {
    return api::states_of(*session_, session_->readable(entity));
}
std::vector<NamedValue> Simulation::fields(Entity entity) const {
    return api::fields_of(*session_, session_->readable(entity));
}
std::vector<ActiveStates> Simulation::scene_states() const { return api::states_of(*session_, store::none); }
std::vector<NamedValue> Simulation::world() const { return api::fields_of(*session_, store::none); }

bool Simulation::has_field(Entity entity, std::string_view field) const {
    const api::Id table = store::table_of(session_->readable(entity));
    return session_->loaded->fields(table).find(field, session_->state().tables[table], store::row_of(entity.id)) !=
           nullptr;
}

Value Simulation::get(Entity entity, std::string_view field) const {
    return api::read(session_->state(), session_->field(session_->readable(entity), field), entity.id);
}

Value Simulation::get_world(std::string_view variable) const {
    return api::read(session_->state(), session_->field(store::none, variable), store::none);
}

std::vector<Column> Simulation::columns(std::string_view kind, std::string_view field) const {
    const api::Id wanted = kind.empty() ? api::no_id : api::kind_named(*session_, kind);
    std::vector<Column> columns;
    bool is_known = false;
    for (const store::Table& table : std::span(session_->state().tables).subspan(1)) {
        const api::Fields& fields = session_->loaded->fields(table.id());
        const std::vector<api::Id>& kinds = table.shape().kinds;
        is_known |= !fields.named(field).empty();
        if (fields.named(field).empty() || (!kind.empty() && std::ranges::find(kinds, wanted) == kinds.end())) continue;
        const api::Id place = fields.named(field).front();
        const api::Field& found = fields.all()[place];
        if (found.type != program::Kind::number && found.type != program::Kind::boolean)
            throw api::invalid(fmt::format("'{}' is not a number, a bool or a part of a vec", field));
        if (table.size() == 0) continue;
        columns.push_back(
            {{reinterpret_cast<const double*>(table.words(found.columns[0])), table.size()}, table.id(), place});
    }
    if (!is_known) throw api::not_found(fmt::format("no entity has '{}'", field), {}, {});
    return columns;
}

Entity Simulation::entity_at(const Column& column, std::size_t row) const {
    const store::State& state = session_->state();
    if (column.table >= state.tables.size() || row >= state.tables[column.table].size()) return {};
    const std::vector<api::Field>& fields = session_->loaded->fields(column.table).all();
    const store::Handle entity = state.tables[column.table].handle(static_cast<api::Id>(row));
    const bool has_it =
        state.exists(entity) && column.field < fields.size() && state.holds(entity, fields[column.field].guard);
    return {has_it ? entity : store::none};
}

Value Simulation::evaluate(std::string_view expression, Entity as) const {
    const store::Handle actor = as ? session_->readable(as) : store::none;
    api::Fragments::Lease code(session_->loaded->fragments(), api::Form::expression, expression,
                               store::table_of(actor));
    session_->prepare();
    return code.evaluate(session_->context(), actor);
}

Type Simulation::type_of(std::string_view expression) const {
    return api::Fragments::Lease(session_->loaded->fragments(), api::Form::expression, expression, program::world_table)
        .type();
}

std::optional<Dialogue> Simulation::dialogue() const {
    const store::State& state = session_->state();
    const sim::Talker player = sim::player_of(session_->context(), 0);
    if (player.part == nullptr || status() == Status::faulted) return std::nullopt;
    const sim::Talk talk(session_->context(), player);
    if (talk.state() == program::TalkState::free) return std::nullopt;

    session_->prepare();
    const auto text = [&](program::Operand field) { return std::string(state.texts[state.get(player.entity, field)]); };
    Dialogue dialogue{{player.entity}, {talk.partner()}, text(player.part->state), text(player.part->node)};
    if (talk.state() != program::TalkState::choosing_reply) return dialogue;
    for (const auto& [reply, enabled] : talk.offered()) {
        const bool selected =
            state.number(player.entity, player.part->selected) == static_cast<double>(dialogue.replies.size() + 1);
        dialogue.replies.push_back({session_->program.texts[reply->id],
                                    api::first_line(*session_, talk, player.entity, reply->position), enabled,
                                    selected});
    }
    return dialogue;
}

std::vector<Drawing> Simulation::draw_list() const {
    const sim::DrawList list = sim::draw_list(session_->state(), 0);
    if (!list.error.empty()) {
        throw api::error_of({{Severity::error, list.span, std::string(list.error)}},
                            session_->loaded->compiled->sources, Error::Kind::conflict);
    }
    std::vector<Drawing> drawings;
    drawings.reserve(list.items.size());
    for (const sim::DrawItem& item : list.items) {
        drawings.push_back({{item.entity},
                            session_->program.texts[item.mesh->name],
                            std::string(item.material),
                            item.matrix.cells,
                            item.on_screen});
    }
    return drawings;
}

}  // namespace cbp
