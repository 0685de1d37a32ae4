// The part of a Flow that comes from the engine: what runs each block, and what it reads and writes itself.
#include "explore/analysis/flow.hpp"

#include <algorithm>

#include "store/state.hpp"

namespace cbp::explore {
namespace {

using program::Beat;
using program::Operand;
using program::Shape;
using Kind = Flow::Node::Kind;
using When = CodeReader::When;

class EngineReader {
public:
    EngineReader(Flow& flow, const Game& game, const std::vector<bool>& wanted)
        : flow_(flow), game_(game), program_(game.program), code_(flow, game.program, wanted) {}

    void read() {
        add_columns();
        add_world();
        add_creation();
        add_moves();
        for (const program::Step* step : {&program_.controllers, &program_.handle, &program_.update}) add_step(*step);
        for (const program::Step& step : program_.components) add_step(step);
        add_bodies();
        add_scripts();
        for (const Id table : program_.talker_tables) {
            for (const program::TalkerPart& part : program_.shapes[table].talkers) add_talker(table, part);
        }
        for (const Talker& talker : talkers_) add_pushed_talks(talker);
        for (Id table = 0; table < program_.shapes.size(); ++table) add_timed_columns(table);
    }

private:
    struct Script {
        Id table = 0;
        Id runs = 0;   // which of its beats run, and when
        Id route = 0;  // which beat follows which
        Id pace = 0;   // how long its lines last
        bool offers = false;
        bool only_goes_forward = true;
    };
    struct Talker {
        Id table = 0;
        const program::TalkerPart* part = nullptr;
        Id node = 0;
    };

    Flow::Column& world(Id column) { return flow_.columns[program::world_table][column]; }
    Id value(Id table, Operand operand) {
        return operand.is_stored() ? flow_.columns[table][operand.index].node : flow_.opaque();
    }
    void set_by_engine(Id node, Id cause) { flow_.nodes[node].operands.push_back(cause); }

    void observe(Id table, Id index) {
        if (index == no_id) return;
        Flow::Column& column = flow_.columns[table][index];
        column.used_each_tick = true;
        flow_.observed.push_back(column.node);
    }

    void add_columns() {
        flow_.numbering = flow_.opaque();
        for (const Shape& shape : program_.shapes) {
            std::vector<Flow::Column>& columns = flow_.columns.emplace_back(shape.columns.size());
            for (Flow::Column& column : columns) column.node = flow_.add({.kind = Kind::join});
            for (const program::Slot& slot : shape.slots) {
                if (slot.role != program::Slot::Role::data && slot.words[0].is_stored())
                    flow_.nodes[columns[slot.words[0].index].node].starts_at_zero = true;
            }
            set_by_engine(columns[shape.random].node, flow_.numbering);
        }
        for (std::size_t command = 0; command < program_.commands.size(); ++command)
            flow_.commands.push_back(flow_.opaque());
        for (std::size_t mailbox = 0; mailbox < program_.mailboxes.size(); ++mailbox)
            flow_.mailboxes.push_back(flow_.opaque());

        std::vector<Id> clocks{program_.world.tick, program_.world.played};
        for (const program::Scene& scene : program_.scenes) {
            const auto& slots = program_.shapes[program::world_table].slots;
            clocks.push_back(
                std::ranges::find(slots, "scene " + scene.name + " (clock)", &program::Slot::name)->words[0].index);
        }
        for (const Id clock : clocks) {
            flow_.nodes[world(clock).node].kind = Kind::clock;
            flow_.timed.push_back(world(clock).node);
        }
    }

    void add_world() {
        const program::WorldColumns& columns = program_.world;
        for (const Id column : {columns.paused, columns.playing, columns.quitting, columns.scene, columns.overlay,
                                columns.shown, columns.wanted_scene, columns.wanted_overlay}) {
            observe(program::world_table, column);
            set_by_engine(world(column).node, flow_.opaque());
        }
        set_by_engine(world(columns.was_paused).node, flow_.opaque());
        for (const program::Key& key : program_.keys) {
            for (const Id column : {key.held, key.pressed}) set_by_engine(world(column).node, flow_.opaque());
        }
        for (Id table = 0; table < program_.shapes.size(); ++table) {
            observe(table, program_.shapes[table].halted);
            for (const program::Part& part : program_.shapes[table].parts) observe(table, part.present.column);
        }
        for (const Id block : {program_.scene_keys, program_.scene_update, program_.scene_render, program_.check})
            code_.read(block, When::each_tick);
    }

    void add_creation() {
        for (const Id block : {program_.setup, program_.world_values, program_.conclude})
            code_.read(block, When::seldom);
        for (const program::Declared& declared : program_.declared) {
            for (Id word = 0; word < declared.given.size(); ++word) {
                const Id given = flow_.constant(declared.given[word]);
                set_by_engine(code_.argument(program_.makers[declared.maker].values, word), given);
            }
        }
        for (const program::Maker& maker : program_.makers) {
            code_.read(maker.values, When::seldom);
            if (maker.counter != no_id) flow_.depend(flow_.numbering, world(maker.counter).node);
        }
        // A component can be removed and added again in a tick that seems to have changed nothing.
        for (const program::Change& change : program_.changes) code_.read(change.values, When::each_tick);
        for (const program::Step* step : {&program_.init, &program_.start}) {
            for (const program::Step::Entry& entry : step->entries) code_.read(entry.block, When::seldom);
        }
        for (const program::Scene& scene : program_.scenes) {
            for (const Id block : {scene.values, scene.init, scene.exit}) code_.read(block, When::seldom);
            flow_.depend(flow_.numbering, world(scene.times_started).node);
        }
    }

    void add_moves() {
        flow_.observed.push_back(code_.read(game_.goal, When::each_tick).answers);
        for (const Game::Action& action : game_.actions) {
            const program::InputStep& step = program_.input[action.step];
            code_.read(step.body, When::seldom);
            flow_.observed.push_back(code_.read(step.schedule, When::seldom).answers);
            for (const auto* keys : {&step.presses, &step.holds}) {
                for (const Id key : *keys) {
                    observe(program::world_table, program_.keys[key].held);
                    observe(program::world_table, program_.keys[key].release_at);
                    presses_space_ |= key == program_.space_key;
                }
            }
        }
    }

    void add_handler(Id block, Id queue, const program::Command& command) {
        flow_.depend(code_.read(block, When::each_tick).runs, queue);
        for (Id word = 0; word <= store::width_of(command.arguments); ++word)
            set_by_engine(code_.argument(block, word), queue);
    }

    void add_step(const program::Step& step) {
        for (const program::Step::Entry& entry : step.entries) {
            code_.read(entry.block, When::each_tick);
            if (entry.mailbox == no_id) continue;
            const Shape& shape = program_.shapes[entry.table];
            const program::MailboxLayout& mailbox = program_.mailboxes[entry.mailbox];
            for (const auto [command, block] : mailbox.part == no_id ? shape.handlers : decltype(shape.handlers){})
                add_handler(block, flow_.commands[command], program_.commands[command]);
            for (std::size_t command = 0; command < mailbox.commands.size(); ++command) {
                add_handler(shape.parts[mailbox.part].commands[command], flow_.mailboxes[entry.mailbox],
                            mailbox.commands[command]);
            }
        }
    }

    // Colliders and cameras. What they touch and see is kept whole.
    void add_bodies() {
        for (const program::ColliderPart& part : program_.colliders) {
            for (const Operand word : {part.position[0], part.position[1], part.position[2], part.box[0], part.box[1],
                                       part.box[2], part.radius, part.sensor, part.with, part.touch, part.leave}) {
                if (!word.is_stored()) continue;
                observe(part.table, word.index);
                flow_.timed.push_back(value(part.table, word));
            }
        }
        if (!program_.scenery.on_screen_is_read) return;
        const auto observe_all = [&](Id table) {
            for (Id column = 0; column < flow_.columns[table].size(); ++column) observe(table, column);
        };
        for (const auto& camera : program_.scenery.cameras) observe_all(camera.table);
        for (const auto& renderer : program_.scenery.renderers) {
            observe_all(renderer.table);
            set_by_engine(value(renderer.table, renderer.on_screen), flow_.opaque());
        }
    }

    bool answers_only_ahead(Id answers, std::size_t position) const {
        return std::ranges::all_of(flow_.nodes[answers].operands, [&](Id answer) {
            const Flow::Node& target = flow_.nodes[flow_.nodes[answer].operands.front()];
            return target.kind == Kind::constant &&
                   (target.constant < 0 || target.constant > static_cast<double>(position));
        });
    }

    void add_scripts() {
        for (Id table = 0; table < program_.shapes.size(); ++table) {
            for (const program::Script& source : program_.shapes[table].scripts) {
                Script script{table, flow_.opaque(), flow_.opaque(), flow_.opaque()};
                flow_.nodes[script.runs].conditions = {script.route};
                for (std::size_t position = 0; position < source.beats.size(); ++position) {
                    const Beat& beat = source.beats[position];
                    const CodeReader::Block block = code_.read(beat.block, When::in_talk);
                    flow_.depend(block.runs, script.runs);
                    set_by_engine(code_.argument(beat.block, 0), script.runs);
                    flow_.depend(beat.kind == Beat::Kind::say ? script.pace : script.route, block.answers);
                    script.offers |= beat.kind == Beat::Kind::offer;
                    script.only_goes_forward &=
                        beat.kind == Beat::Kind::say || answers_only_ahead(block.answers, position);
                }
                scripts_.push_back(script);
            }
        }
    }

    void add_talker(Id table, const program::TalkerPart& part) {
        const Id node =
            flow_.opaque({value(table, part.pause), value(table, part.max_replies), value(table, part.keys)});
        talkers_.push_back({table, &part, node});
        std::vector<Id> kept = part.offer;
        kept.insert(kept.end(), part.calls.begin(), part.calls.end());
        for (const Operand field : {part.state, part.node, part.talking, part.selected, part.partner, part.dialogue,
                                    part.beat, part.deadline}) {
            kept.push_back(field.index);
        }
        for (const Id index : kept) {
            Flow::Column& column = flow_.columns[table][index];
            column.talker = node;
            set_by_engine(column.node, node);
            flow_.timed.push_back(column.node);
        }
        flow_.columns[table][part.deadline.index].is_deadline = true;
        for (const Id command : {program_.talk_start, program_.talk_end}) {
            if (command == no_id) continue;
            flow_.depend(flow_.commands[command], node);
            flow_.timed.push_back(flow_.commands[command]);
        }

        if (part.keys.is_constant() && program_.number(part.keys) == 0) return flow_.timed.push_back(node);
        flow_.observed.push_back(node);
        if (presses_space_) {
            flow_.depend(code_.read(part.can_talk_block, When::in_talk).runs, node);
            for (const Operand field : {part.focus, part.can_talk}) flow_.depend(node, value(table, field));
        }
        for (const Script& script : scripts_) {
            let_speak(node, script);
            // Small talk asks nothing and always ends, so the way that it takes changes only how long it lasts.
            if (script.offers || !script.only_goes_forward) flow_.depend(node, script.route);
            flow_.pace.insert(flow_.pace.end(), {script.route, script.pace});
        }
    }

    void let_speak(Id talker, const Script& script) {
        flow_.depend(script.runs, talker);
        for (const program::SpeakerPart& speaker : program_.shapes[script.table].speakers)
            flow_.depend(talker, value(script.table, speaker.dialogue));
    }

    // The table of the one declared entity that a value always names, or none.
    Id table_named_by(Id node) {
        Id table = no_id;
        for (const program::Maker& maker : program_.makers) {
            for (const auto& [number, column] : maker.bindings) {
                if (world(column).node != node) continue;
                if (table != no_id) return no_id;
                table = maker.table;
            }
        }
        return table;
    }

    bool always_speaks(Id table) const {
        if (table == no_id || program_.shapes[table].speakers.empty()) return false;
        const Shape& shape = program_.shapes[table];
        const program::SpeakerPart& speaker = shape.speakers.front();
        return shape.parts[speaker.part].present.always() && speaker.dialogue.is_constant() &&
               std::ranges::count(shape.scripts, program_.constants[speaker.dialogue.index], &program::Script::name) !=
                   0;
    }

    void add_pushed_talks(const Talker& talker) {
        const Id mailbox = program_.shapes[talker.table].parts[talker.part->part].mailbox;
        for (const CodeReader::Push& push : code_.pushes()) {
            if (push.mailbox != mailbox) continue;
            flow_.pushed_talkers.push_back(talker.node);
            flow_.depend(talker.node, flow_.mailboxes[mailbox]);
            flow_.timed.push_back(flow_.mailboxes[mailbox]);
            const Id table = table_named_by(push.first_argument);
            bool can_fault = !always_speaks(table);
            for (const Script& script : scripts_) {
                if (table != no_id && script.table != table) continue;
                let_speak(talker.node, script);
                flow_.depend(talker.node, flow_.opaque({script.route, script.pace}));
                can_fault |= script.offers;
            }
            if (can_fault) flow_.observed.push_back(talker.node);
        }
    }

    void add_timed_columns(Id table) {
        // What an expectation remembers changes only as it fails.
        for (const program::Slot& slot : program_.shapes[table].slots) {
            if (slot.role == program::Slot::Role::observer)
                flow_.columns[table][slot.words[0].index].written_each_tick = false;
        }
        for (const Flow::Column& column : flow_.columns[table]) {
            if (column.written_each_tick) flow_.timed.push_back(column.node);
        }
    }

    Flow& flow_;
    const Game& game_;
    const program::Program& program_;
    CodeReader code_;
    std::vector<Script> scripts_;
    std::vector<Talker> talkers_;
    bool presses_space_ = false;
};

}  // namespace

Flow::Flow(const Game& game, const std::vector<bool>& wanted) { EngineReader(*this, game, wanted).read(); }

Id Flow::add(Node node) {
    nodes.push_back(std::move(node));
    return static_cast<Id>(nodes.size() - 1);
}

}  // namespace cbp::explore
