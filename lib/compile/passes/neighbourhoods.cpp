// Gives selectors that measure distance a spatial index, and finds those whose searches can often be skipped.
#include <span>

#include "compile/passes/passes.hpp"

namespace cbp::compile {
namespace {

using program::Program;
using program::Query;

class QueryAnalysis {
public:
    QueryAnalysis(Pools& pools, bool open) : pools_(pools), program_(pools.program), open_(open) {
        for (Id block = 0; block < program_.blocks.size(); ++block) {
            if (!program_.blocks[block].creates) changing_.add_block(program_, block);
        }
        // An `add` gives a component new values.
        for (const program::Change& change : program_.changes) changing_.add_block(program_, change.values);
        changing_.written.merge(written_by_the_engine(program_));
    }

    void run() {
        for (const program::Block& block : program_.blocks) {
            std::map<Id, Id> followers;  // by kind
            for (auto in = block.code.rbegin(); in != block.code.rend(); ++in) {
                if (in->op == Op::query && in->a)
                    program_.queries[in->id].followers = followers[program_.queries[in->id].kind]++;
            }
            for (const Instruction& in : block.code) {
                if (in.op == Op::query) analyse(block, in);
            }
        }
    }

private:
    // Whether every entity of the kind always has the field, and whether its value is also fixed.
    struct Presence {
        bool always = true;
        bool fixed = true;
        bool own = true;  // no word of it is in the world's table
    };
    Presence presence(Id field, Id kind) {
        const auto [known, is_new] = presences_.try_emplace({field, kind});
        Presence& result = known->second;
        if (!is_new) return result;
        const std::vector<program::Field::Place>& places = program_.fields[field].places;
        for (const Id table : program_.kinds[kind].tables) {
            const auto place = std::ranges::lower_bound(places, table, {}, &program::Field::Place::table);
            const bool has_it = place != places.end() && place->table == table;
            result.always &= has_it && place->guard.always();
            result.own &= !has_it || std::ranges::find(place->words, Operand::Place::shared, &Operand::place) ==
                                         place->words.end();
            result.fixed &= !has_it || (place->guard.always() && std::ranges::all_of(place->words, [&](Operand word) {
                                            return is_fixed(table, word);
                                        }));
        }
        return result;
    }

    bool is_fixed(Id table, Operand word) const {
        return word.is_constant() ||
               (!open_ && word.place == Operand::Place::column && !changing_.written.contains({table, word.index}));
    }

    bool cannot_fault(const Instruction& in, const Instruction& query, Id kind) {
        if (in.op == Op::read) return kind != no_id && in.a == query.out && presence(in.id, kind).always;
        if (in.op == Op::has) return in.a == query.out;
        const auto is_harmless = [&](Operand term) {
            return term.is_constant() && std::abs(program_.number(term)) < program::harmless_term;
        };
        if (in.op == Op::add || in.op == Op::subtract) return is_harmless(in.a) || is_harmless(in.b);
        return is_pure(in.op) || in.op == Op::keep || in.op == Op::branch || in.op == Op::yield;
    }

    bool is_stable(const Instruction& in, const Instruction& query, const Query& about) {
        bool fixed = (program::is_arithmetic(in.op) || cannot_fault(in, query, about.kind)) && in.op != Op::exists &&
                     in.op != Op::branch;
        for_each_use(in, [&](Operand used) {
            fixed &= used.is_register() ? std::ranges::find(query.inputs, used) == query.inputs.end()
                                        : is_fixed(about.table, used);
        });
        if (in.op == Op::read || in.op == Op::has || in.op == Op::is)
            fixed &= in.a == query.out && presence(in.id, about.kind).fixed;
        return fixed;
    }

    static bool depends_on_lane(const Instruction& in) {
        bool depends =
            in.op == Op::self || in.op == Op::index || in.op == Op::query || in.op == Op::format || in.op == Op::host;
        for_each_use(in, [&](Operand used) { depends |= used.place == Operand::Place::column; });
        return depends;
    }

    // One index serves radii of about one size.
    Id neighbourhood_for(Id kind, Operand radius) {
        constexpr double most_ratio = 2.5;
        const auto [found, is_new] = neighbourhoods_.try_emplace({kind, radius}, program_.neighbourhoods);
        if (!is_new) return found->second;
        if (radius.is_constant()) {
            const double size = std::abs(program_.number(radius));
            const auto like = by_size_.lower_bound({kind, size / most_ratio});
            if (like != by_size_.end() && like->first <= std::pair{kind, size * most_ratio})
                return found->second = like->second;
            by_size_.emplace(std::pair{kind, size}, found->second);
        }
        return program_.neighbourhoods++;
    }

    bool yields_a_field(std::span<const Instruction> body, Id kind) {
        if (body.size() != 2 || body[0].op != Op::read || body[0].b || body[0].outputs.size() != body[1].inputs.size())
            return false;
        for (std::size_t part = 0; part < body[0].outputs.size(); ++part) {
            // A part that is the same constant everywhere may be yielded as that.
            const Operand yielded = body[1].inputs[part];
            const auto holds_it = [&](const program::Field::Place& place) { return place.words[part] == yielded; };
            if (yielded != body[0].outputs[part] &&
                !(yielded.is_constant() && std::ranges::all_of(program_.fields[body[0].id].places, holds_it)))
                return false;
        }
        return presence(body[0].id, kind).own;
    }

    void analyse(const program::Block& block, const Instruction& in) {
        Query& query = program_.queries[in.id];
        const std::span<const Instruction> body(&in + 1, block.code.data() + in.end);
        query.cannot_fault =
            std::ranges::all_of(body, [&](const Instruction& inner) { return cannot_fault(inner, in, query.kind); });
        if (query.kind == no_id) return;
        if (query.position == no_id) {
            query.same_for_all = query.fold != Query::Fold::each && query.fold != Query::Fold::pick && !query.alone &&
                                 in.inputs.size() == 3 && std::ranges::none_of(body, depends_on_lane);
            return;
        }
        const bool all_placed = presence(query.position, query.kind).always;
        query.cannot_fault &= all_placed;
        // With no radius every candidate's `where` is read, so it can only be cut short if none can fault.
        if (query.alone || !all_placed || !presence(query.position, query.kind).own || (!in.a && !query.cannot_fault))
            return;

        query.neighbourhood = neighbourhood_for(query.kind, in.a.is_register() ? Operand{.index = in.id} : in.a);
        if (query.fold == Query::Fold::sum && query.cannot_fault && yields_a_field(body, query.kind))
            query.summed_field = body[0].id;
        if (!in.a || query.fold == Query::Fold::pick) return;

        for (std::size_t size = 0; size < body.size() && is_stable(body[size], in, query); ++size) {
            if (body[size].op == Op::keep) query.stable_size = static_cast<Id>(size + 1);
        }
        query.clearance = pools_.add_column(query.table);
        for (int more = 0; more < 3; ++more) pools_.add_column(query.table);
    }

    Pools& pools_;
    Program& program_;
    bool open_;
    Access changing_;
    std::map<std::pair<Id, Id>, Presence> presences_;
    std::map<std::pair<Id, Operand>, Id> neighbourhoods_;  // by kind and radius
    std::map<std::pair<Id, double>, Id> by_size_;
};

}  // namespace

void add_neighbourhoods(Pools& pools, bool open) {
    if (!pools.program.queries.empty()) QueryAnalysis(pools, open).run();
}

}  // namespace cbp::compile
