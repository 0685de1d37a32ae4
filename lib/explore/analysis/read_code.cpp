// The part of a Flow that comes from bytecode. An instruction with no rule here depends on all that it names.
#include <algorithm>

#include "explore/analysis/flow.hpp"

namespace cbp::explore {

using program::Instruction;
using program::Op;
using program::Operand;
using program::Site;
using Kind = Flow::Node::Kind;

// One pass over one block. `path_` is what decides whether the present instruction is reached once the block runs.
class CodeReader::Walk {
public:
    Walk(CodeReader& reader, Id block, When when, Block nodes)
        : reader_(reader),
          flow_(reader.flow_),
          program_(reader.program_),
          id_(block),
          block_(program_.blocks[block]),
          when_(when),
          nodes_(nodes),
          path_(flow_.opaque()),
          words_(block_.word_registers, path_),
          masks_(block_.mask_registers, path_) {}

    // Gives what decides whether lanes leave in this stretch, or none if they cannot.
    Id walk(Id first, Id end) {
        Id left = no_id;
        for (Id at = first; at < end;) {
            const Instruction& in = block_.code[at];
            const bool has_body = (traits(in.op) & program::has_body) != 0;
            Id leaves = no_id;
            if (has_body)
                leaves = walk_body(in, at + 1);
            else if (in.op == Op::leave || in.op == Op::keep)
                leaves = flow_.opaque({path_, value(in.a)});
            else
                add(in);
            if (leaves != no_id) left = path_ = flow_.opaque({path_, leaves});
            at = has_body ? in.end : at + 1;
        }
        return left;
    }

private:
    Id reached() { return flow_.opaque({nodes_.runs, path_}); }
    Id& register_of(Operand reg) { return (reg.place == Operand::Place::word ? words_ : masks_)[reg.index]; }

    Flow::Column& column(Id table, Operand stored) {
        Flow::Column& found =
            flow_.columns[stored.place == Operand::Place::shared ? stored.table : table][stored.index];
        found.used_each_tick |= when_ == When::each_tick;
        return found;
    }

    Id value(Operand operand, Id table = no_id) {
        if (operand.is_constant()) return flow_.constant(program_.constants[operand.index]);
        if (operand.is_stored()) return column(table == no_id ? block_.table : table, operand).node;
        return operand ? register_of(operand) : path_;
    }

    std::vector<Id> values(const std::vector<Operand>& operands) {
        std::vector<Id> list;
        for (const Operand operand : operands) {
            if (operand) list.push_back(value(operand));
        }
        return list;
    }

    void store(Flow::Column& target, Id stored, Id condition) {
        target.written_each_tick |= when_ == When::each_tick;
        target.written_in_talk |= when_ == When::in_talk;
        Flow::Node& node = flow_.nodes[target.node];
        if (node.kind != Kind::clock) node.operands.push_back(stored);
        node.conditions.push_back(condition);
    }

    void assign(Operand target, Id assigned, bool masked) {
        if (target.is_stored()) return store(column(block_.table, target), assigned, reached());
        Id& reg = register_of(target);
        if (!masked) {
            reg = assigned;
            return;
        }
        // In a loop, earlier readers see this too, so the register's own node takes it.
        if (flow_.nodes[reg].kind != Kind::join) {
            const Id before = flow_.add(flow_.nodes[reg]);
            flow_.nodes[reg] = {.kind = Kind::join, .operands = {before}};
        }
        flow_.nodes[reg].operands.push_back(assigned);
        flow_.depend(reg, path_);
    }

    Id join(std::vector<Id> operands, std::vector<Id> conditions = {}) {
        return flow_.add({.kind = Kind::join, .operands = std::move(operands), .conditions = std::move(conditions)});
    }

    // Which place of a field an entity has, if any. Reaching for one that it lacks is an error.
    Id place_of(Id field, Id entity, bool can_fault) {
        const Id place = flow_.opaque({entity});
        for (const program::Field::Place& one : program_.fields[field].places) {
            if (!one.guard.always()) flow_.depend(place, value(Operand::column(one.guard.column), one.table));
        }
        if (can_fault) flow_.observed.push_back(flow_.opaque({reached(), place}));
        return place;
    }

    // Calls `visit` with the table of each word that can be `part` of a value of this width.
    template <class Visit>
    void for_each_word(Id field, std::size_t part, std::size_t width, Visit visit) {
        for (const program::Field::Place& place : program_.fields[field].places) {
            for (std::size_t word = part; word < place.words.size(); word += width)
                visit(place.table, place.words[word]);
        }
    }

    void add_read(const Instruction& in) {
        const std::vector<Id> which{place_of(in.id, value(in.a), true), value(in.b)};
        for (std::size_t part = 0; part < in.outputs.size(); ++part) {
            std::vector<Id> sources;
            for_each_word(in.id, part, in.outputs.size(),
                          [&](Id table, Operand word) { sources.push_back(value(word, table)); });
            assign(in.outputs[part], join(std::move(sources), which), false);
        }
    }

    void add_write(const Instruction& in) {
        const Id which = flow_.opaque({place_of(in.id, value(in.a), true), value(in.b), reached()});
        for (std::size_t part = 0; part < in.inputs.size(); ++part) {
            const Id written = value(in.inputs[part]);
            for_each_word(in.id, in.low + part, in.high, [&](Id table, Operand word) {
                if (word.is_stored()) store(column(table, word), written, which);
            });
        }
    }

    Id operation(Op op, std::vector<Id> operands, Id condition) {
        const Id result = flow_.add({.kind = Kind::operation, .op = op, .operands = std::move(operands)});
        if ((traits(op) & program::pure) == 0) flow_.hazards.push_back({result, condition});
        return result;
    }

    void add_world_write(const program::WorldWrite& write, const std::vector<Id>& inputs, Id effect) {
        if (write.may_race) flow_.observed.push_back(effect);
        const Id which = flow_.opaque({reached(), inputs[1]});
        for (const Id index : write.columns) {
            Flow::Column& target = column(program::world_table, Operand::column(index));
            store(target, write.op == Op::move ? inputs[2] : operation(write.op, {target.node, inputs[2]}, which),
                  which);
        }
    }

    // Sending a command carries its arguments to whatever handles it.
    void add_message(Id queue, std::vector<Id> inputs) {
        const Id message = flow_.add({.operands = std::move(inputs), .conditions = {reached()}});
        flow_.nodes[queue].operands.push_back(message);
    }

    void add_effect(const Site& site, std::vector<Id> inputs) {
        const Id effect = flow_.add({.operands = inputs, .conditions = {reached()}});
        switch (site.kind) {
        case Site::Kind::answer: {
            const Id answer = flow_.add({.operands = std::move(inputs), .conditions = {path_}});
            return flow_.nodes[nodes_.answers].operands.push_back(answer);
        }
        case Site::Kind::cover:
            if (reader_.wanted_[site.id]) flow_.observed.push_back(effect);
            return;
        case Site::Kind::fault:
        case Site::Kind::failure:
        case Site::Kind::finish: return flow_.observed.push_back(reached());
        case Site::Kind::world_write: return add_world_write(program_.world_writes[site.id], inputs, effect);
        case Site::Kind::push:
            reader_.pushes_.push_back({site.id, effect, inputs.empty() ? no_id : inputs.front()});
            return add_message(flow_.mailboxes[site.id], std::move(inputs));
        case Site::Kind::send_own:
            flow_.observed.push_back(reached());  // it may loop
            return add_message(flow_.commands[site.id], std::move(inputs));
        case Site::Kind::send_later: {
            const Id now = value(Operand::column(program_.world.played), program::world_table);
            inputs[1] = operation(Op::less_equal, {inputs[1], now}, effect);
            return add_message(flow_.commands[site.id], std::move(inputs));
        }
        case Site::Kind::send: return add_message(flow_.commands[site.id], std::move(inputs));
        case Site::Kind::spawn:
        case Site::Kind::add: {
            const Id block =
                site.kind == Site::Kind::add ? program_.changes[site.id].values : program_.makers[site.id].values;
            for (Id word = 0; word < inputs.size(); ++word) {
                const Id given = reader_.argument(block, word);
                flow_.nodes[given].operands.push_back(inputs[word]);
            }
            return change_the_world(reached());
        }
        case Site::Kind::remove:
        case Site::Kind::destroy:
        case Site::Kind::scene:
        case Site::Kind::open:
        case Site::Kind::close:
        case Site::Kind::pause:
        case Site::Kind::resume:
        case Site::Kind::quit: return change_the_world(effect);
        default: return;  // it only tells of what happened
        }
    }

    // Which entities and scenes there are is never left out.
    void change_the_world(Id effect) {
        flow_.observed.push_back(effect);
        if (when_ == When::each_tick) flow_.timed.push_back(effect);
    }

    void add_opaque(const Instruction& in) {
        std::vector<Id> operands = values({in.a, in.b, in.c});
        std::ranges::copy(values(in.inputs), std::back_inserter(operands));
        const Id result = flow_.add({.op = in.op, .operands = std::move(operands)});
        const auto is_entity = [](program::Type type) { return type.kind == program::Kind::entity; };
        if (in.op == Op::index ||
            (in.op == Op::format && std::ranges::any_of(program_.sites[in.site].types, is_entity)))
            flow_.depend(result, flow_.numbering);
        if (in.site != no_id) flow_.hazards.push_back({result, reached()});
        if (in.a == Operand::column(program_.shapes[block_.table].random)) assign(in.a, result, true);
        if (in.out) assign(in.out, join({result}), in.masked);
        for (const Operand out : in.outputs) assign(out, join({result}), false);
    }

    void add(const Instruction& in) {
        if (is_arithmetic(in.op) || is_comparison(in.op))
            return assign(in.out, operation(in.op, values({in.a, in.b, in.c}), reached()), in.masked);
        switch (in.op) {
        case Op::move:
        case Op::mask_move: return assign(in.out, in.masked ? value(in.a) : join({value(in.a)}), in.masked);
        case Op::select: return assign(in.out, join(values({in.b, in.c}), {value(in.a)}), in.masked);
        case Op::lookup: return assign(in.out, join(values(in.inputs), {value(in.a)}), in.masked);
        case Op::argument: return assign(in.out, join({reader_.argument(id_, in.id)}), in.masked);
        case Op::store_at: {
            const Id stored = join({value(in.b)}, {value(in.a)});
            for (const Operand out : in.outputs) assign(out, stored, true);
            return;
        }
        case Op::is:
        case Op::has: return assign(in.out, flow_.opaque({place_of(in.id, value(in.a), in.op == Op::has)}), in.masked);
        case Op::read:
        case Op::read_own: return add_read(in);
        case Op::write: return add_write(in);
        case Op::call: {
            const Id callee = reader_.read(in.id, when_).runs;
            return flow_.depend(callee, reached());
        }
        case Op::emit: return add_effect(program_.sites[in.site], values(in.inputs));
        case Op::yield: {
            const Id yielded = flow_.add({.operands = values(in.inputs), .conditions = {path_}});
            return flow_.nodes[folded_].operands.push_back(yielded);
        }
        default: return add_opaque(in);
        }
    }

    Id walk_body(const Instruction& in, Id first) {
        const Id outer_path = path_;
        const Id outer_folded = folded_;
        const Id entry = path_ = flow_.opaque({path_, value(in.a), value(in.b)});
        if (in.op == Op::query) begin_query(in, entry);
        if (in.out) assign(in.out, flow_.opaque({entry}), false);
        const Id left = walk(first, in.end);
        // Leaving one round of a loop can decide whether there is another.
        if (left != no_id && (in.op == Op::query || in.op == Op::repeat)) flow_.depend(entry, left);
        for (const Operand out : in.op == Op::query ? in.outputs : std::vector<Operand>{})
            assign(out, join({folded_}), false);
        path_ = outer_path;
        folded_ = outer_folded;
        return in.op == Op::scope || in.op == Op::query ? no_id : left;
    }

    void begin_query(const Instruction& in, Id entry) {
        folded_ = flow_.opaque({entry});
        const Id position = program_.queries[in.id].position;
        if (position == no_id) return;
        // It is an error if a candidate has no position, wherever the others stand.
        const Id inner_path = std::exchange(path_, flow_.nodes[entry].conditions.front());
        flow_.depend(entry, place_of(position, path_, true));
        path_ = inner_path;
        for (const Operand origin : std::span(in.inputs).first(3)) flow_.depend(entry, value(origin));
        for_each_word(position, 0, 1, [&](Id table, Operand word) { flow_.depend(entry, value(word, table)); });
    }

    CodeReader& reader_;
    Flow& flow_;
    const program::Program& program_;
    Id id_;
    const program::Block& block_;
    When when_;
    Block nodes_;
    Id path_;
    Id folded_ = no_id;  // the result of the innermost query
    std::vector<Id> words_, masks_;
};

CodeReader::Block CodeReader::read(Id block, When when) {
    if (const auto known = blocks_.find({block, when}); known != blocks_.end()) return known->second;
    const Block nodes{flow_.opaque(), flow_.opaque()};
    if (block == no_id) return nodes;
    blocks_[{block, when}] = nodes;
    Walk(*this, block, when, nodes).walk(0, static_cast<Id>(program_.blocks[block].code.size()));
    return nodes;
}

Id CodeReader::argument(Id block, Id word) {
    const auto [found, is_new] = arguments_.try_emplace({block, word});
    if (is_new) found->second = flow_.add({.kind = Kind::join});
    return found->second;
}

}  // namespace cbp::explore
