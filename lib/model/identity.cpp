#include <xxhash.h>

#include <bit>
#include <type_traits>
#include <unordered_map>

#include "model/document.hpp"

namespace cbp::model {
namespace {

// Writes the model in a form that no two models share, the same on every machine, and hashes that.
class Hasher {
public:
    explicit Hasher(const Scenario& scenario) : scenario_(scenario) {}

    std::uint64_t hash() {
        const Scenario& s = scenario_;
        put(s.rate, s.until, s.params, s.world, s.commands, s.tables, s.functions, s.grids);
        // Which built-ins are listed depends on the words that the files happen to have in them.
        for (const Component& component : s.components) {
            if (component.builtin == Builtin::none)
                put(component.name, component.fields, component.commands, component.update);
        }
        put(s.machines, s.dialogues, s.prefabs, s.entities, s.scenes, s.input, s.expectations, s.metrics, s.watches);
        return XXH3_64bits(bytes_.data(), bytes_.size());
    }

private:
    template <class... Parts>
    void put(const Parts&... parts) {
        (add(parts), ...);
    }

    template <class Number>
        requires std::is_integral_v<Number> || std::is_enum_v<Number>
    void add(Number number) {
        // Seven bits at a time, so that small numbers are short.
        auto bits = static_cast<std::uint64_t>(number);
        for (; bits >= 0x80; bits >>= 7) bytes_ += static_cast<char>(bits | 0x80);
        bytes_ += static_cast<char>(bits);
    }

    template <class List>
        requires requires(const List& list) { list.size(); }
    void add(const List& list) {
        add(list.size());
        for (const auto& item : list) add(item);
    }

    // What entities inherit is shared, and is hashed once.
    template <class Part>
    void add(const std::shared_ptr<const Part>& part) {
        add(part != nullptr);
        if (!part) return;
        auto known = shared_.find(part.get());
        if (known == shared_.end()) {
            const std::size_t start = bytes_.size();
            add(*part);
            known = shared_.emplace(part.get(), XXH3_64bits(bytes_.data() + start, bytes_.size() - start)).first;
            bytes_.resize(start);
        }
        add(known->second);
    }

    void add(const std::string& text) {
        add(text.size());
        bytes_ += text;
    }

    void add(const Name& name) { add(name.text); }
    void add(const syntax::Expr& e) {
        put(e.kind, std::bit_cast<std::uint64_t>(e.number), e.name, e.op, e.parts, e.selector);
    }
    void add(const syntax::Selector& s) { put(s.kind, s.within, s.where); }
    void add(const syntax::Setting& s) { put(s.component, s.field, s.value); }
    void add(const syntax::Case& c) { put(c.label, c.body); }
    void add(const syntax::Statement& s) {
        put(s.kind, s.name, s.component, s.op, s.target, s.value, s.arguments, s.settings, s.selector, s.body,
            s.otherwise, s.has_else, s.cases);
    }

    void add(const Param& p) { put(p.name, p.value, p.min, p.max, p.step, p.choices, p.vary); }
    void add(const Argument& a) { put(a.name, a.type); }
    void add(const Variable& v) { put(v.name, v.value, v.per, v.row_values); }
    void add(const Command& c) { put(c.name, c.arguments); }
    void add(const Table& t) { put(t.name, t.columns, t.rows); }
    void add(const Table::Row& r) { put(r.name, r.cells); }
    void add(const Function& f) { put(f.name, f.arguments, f.value, f.body, f.host); }
    void add(const Grid& g) { put(g.name, g.rows, g.solid, g.wrap_x, g.wrap_z, g.placements); }
    void add(const Grid::Placement& p) { put(p.prefab, p.x, p.z); }

    void add(const Component::Command& c) { put(c.name, c.arguments, c.body); }
    void add(const KeyBinding& k) { put(k.key, k.send); }
    void add(const Attachment& a) {
        put(scenario_.components[a.type].name, a.id, a.values, a.touch, a.leave, a.clips, a.press, a.hold, a.release,
            a.with.has_value());
        if (a.with) add(*a.with);
    }
    void add(const Reaction& r) { put(r.on, r.when, r.pushes, r.body); }
    void add(const Blueprint& b) { put(b.prefab, b.kinds, b.vars, b.components, b.machines, b.init, b.reactions); }
    void add(const Prefab& p) { put(p.name, p.blueprint); }
    void add(const Entity& e) { put(e.name, e.count, e.blueprint); }
    void add(const Scene& s) {
        put(s.name, s.vars, s.entities, s.machines, s.init, s.update, s.render, s.exit, s.keys);
    }
    void add(const Scene::Key& k) { put(k.key, k.body); }

    void add(const Machine& m) { put(m.name, m.states); }
    void add(const State& s) {
        put(s.name, s.kind, s.parent, s.initial, s.enter, s.update, s.exit, s.interrupts, s.transitions);
    }
    void add(const Transition& t) { put(t.on, t.after, t.when, t.body, t.to, t.to_previous); }

    void add(const Dialogue& d) {
        if (d.steps.empty()) return put(d.name, d.start, d.nodes);
        put(d.name, d.steps, d.depth);
    }
    void add(const Step& s) { put(s.kind, s.node, s.reply, s.value, s.body, s.edges); }
    void add(const Node& n) { put(n.name, n.body, n.lines, n.replies, n.next); }
    void add(const Reply& r) { put(r.id, r.each, r.when, r.enabled, r.once, r.lines, r.body, r.to); }
    void add(const Line& l) { put(l.text, l.seconds, l.by_listener); }
    void add(const Edge& e) { put(e.when, e.to); }

    void add(const InputStep& s) {
        put(s.at, s.wait, s.when, s.by, s.check, s.releases, s.holds, s.presses, s.hold_for, s.body, s.talk, s.choose);
        if (s.actor) put(s.actor);
    }
    void add(const Expectation& e) { put(e.kind, e.condition, e.then, e.time, e.scene, e.patterns, e.min, e.max); }
    void add(const Metric& m) { put(m.name, m.kind, m.value, m.pattern); }
    void add(const Watch& w) { put(w.label, w.value); }

    const Scenario& scenario_;
    std::string bytes_;
    std::unordered_map<const void*, std::uint64_t> shared_;
};

}  // namespace

std::uint64_t identity(const Scenario& scenario) { return Hasher(scenario).hash(); }

}  // namespace cbp::model
