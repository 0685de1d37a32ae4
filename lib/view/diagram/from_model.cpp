#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compile/plan/walker.hpp"
#include "view/diagram/diagram.hpp"

namespace cbp::view {
namespace {

using Probe = program::Probe::Kind;
using Shape = Diagram::Node::Shape;
using syntax::Expr;
using syntax::Statement;

Diagram blank(Diagram::Kind kind, const std::string& name) { return {kind, name, {{.name = name, .parent = -1}}}; }

int add(Diagram& diagram, Diagram::Node node) {
    diagram.nodes.push_back(std::move(node));
    return static_cast<int>(diagram.nodes.size()) - 1;
}

void add_words(std::string& label, const std::string& words) {
    if (!words.empty()) label += (label.empty() ? "" : " ") + words;
}

std::string guard_text(const syntax::ExprPtr& when) { return when ? "[" + syntax::to_text(*when) + "]" : ""; }

// A literal time keeps the unit that it was typed in.
std::string time_text(const Expr& time, const Sources& sources) {
    return time.kind == Expr::Kind::number ? std::string(sources.text(time.span)) : syntax::to_text(time);
}

std::string trigger_text(const model::Transition& transition, const Sources& sources) {
    std::string label;
    for (const syntax::Name& command : transition.on) label += (label.empty() ? "on " : ", ") + command.text;
    if (transition.after) add_words(label, "after " + time_text(*transition.after, sources));
    add_words(label, guard_text(transition.when));
    return label;
}

Diagram machine_diagram(const model::Machine& machine, const Sources& sources, const Counts& counts) {
    using Kind = model::State::Kind;
    Diagram diagram{Diagram::Kind::machine, machine.name.text};
    const auto path_of = [&](const model::State& state) { return machine.name.text + "." + state.name.text; };
    for (const model::State& state : machine.states) {
        const Shape shape = state.is_history()             ? Shape::marker
                            : state.kind == Kind::parallel ? Shape::parallel
                                                           : Shape::box;
        const char* history = state.kind == Kind::deep_history ? " (H*)" : state.is_history() ? " (H)" : "";
        add(diagram, {state.name.text + history, shape, state.parent, state.name.span,
                      counts.of(Probe::state, state.name.span, path_of(state))});
    }
    for (int from = 0; from < static_cast<int>(machine.states.size()); ++from) {
        const model::State& state = machine.states[from];
        for (const int first : state.initial) {
            if (state.is_history()) diagram.edges.push_back({from, first, "default", state.name.span});
            if (state.kind == Kind::compound) diagram.nodes[first].initial = true;
        }
        for (const auto* list : {&state.interrupts, &state.transitions}) {
            for (const model::Transition& transition : *list) {
                std::string label = list == &state.interrupts ? "interrupt" : "";
                add_words(label, trigger_text(transition, sources));
                std::vector<int> targets = transition.to;
                if (transition.to_previous)
                    targets = {add(diagram, {"previous", Shape::marker, state.parent, transition.span})};
                if (targets.empty()) targets = {Diagram::Edge::nowhere};
                const Count count = counts.of(Probe::transition, transition.span, path_of(state));
                for (const int to : targets) diagram.edges.push_back({from, to, label, transition.span, count});
            }
        }
    }
    return diagram;
}

std::string spoken_text(const Expr& text) {
    if (text.kind == Expr::Kind::text) return text.name.text;
    if (text.kind != Expr::Kind::format) return "{" + syntax::to_text(text) + "}";
    std::string words;
    for (const syntax::ExprPtr& part : text.parts) words += spoken_text(*part);
    return words;
}

std::string first_line(const std::vector<model::Line>& lines) {
    return lines.empty() ? "" : "“" + spoken_text(*lines.front().text) + (lines.size() > 1 ? "” …" : "”");
}

Diagram dialogue_diagram(const model::Dialogue& dialogue, const Counts& counts) {
    Diagram diagram = blank(Diagram::Kind::dialogue, dialogue.name.text);
    const int start = add(diagram, {"start", Shape::marker, 0, dialogue.name.span});
    const int first_node = start + 1;
    for (const model::Node& node : dialogue.nodes) {
        add(diagram, {.name = node.name.text,
                      .span = node.name.span,
                      .count = counts.of(Probe::node, node.name.span,
                                         dialogue.steps.empty() ? dialogue.name.text + "." + node.name.text : ""),
                      .note = first_line(node.lines)});
    }
    // Each node has an end of its own, which spares long arrows to a common one.
    std::map<int, int> ends;
    const auto end_of = [&](int from) {
        if (!ends.contains(from)) ends[from] = add(diagram, {"end", Shape::marker, 0, diagram.nodes[from].span});
        return ends[from];
    };
    const auto connect = [&](int from, const std::vector<model::Edge>& edges, const std::string& label, Count count) {
        for (const model::Edge& edge : edges) {
            std::string whole = label;
            add_words(whole, guard_text(edge.when));
            const int to = edge.to == model::Edge::end ? end_of(from) : first_node + edge.to;
            diagram.edges.push_back(
                {from, to, whole, edge.span, edges.size() > 1 ? counts.of(Probe::branch, edge.span) : count});
        }
    };
    connect(start, dialogue.start, "", {});
    int from = first_node;
    for (const model::Node& node : dialogue.nodes) {
        for (const model::Reply& reply : node.replies) {
            std::string label = reply.lines.empty() ? reply.id.text : first_line(reply.lines);
            if (reply.once != model::Reply::Once::no) add_words(label, "once");
            add_words(label, guard_text(reply.when));
            connect(from, reply.to.empty() ? std::vector<model::Edge>{{reply.span}} : reply.to, label,
                    counts.of(Probe::reply, reply.span));
        }
        connect(from++, node.next, "", {});
    }
    return diagram;
}

// Finds the statements that change the scene, in the code that can run during each.
class SceneFlow {
public:
    explicit SceneFlow(const model::Scenario& scenario) : scenario_(scenario) {
        for (const model::Function& function : scenario.functions) functions_[function.name.text] = &function;
        for (const model::Scene& scene : scenario.scenes) {
            nodes_[scene.name.text] =
                add(diagram_, {.name = scene.name.text, .span = scene.name.span, .initial = nodes_.empty()});
        }
    }

    Diagram finish() {
        for (const model::Scene& scene : scenario_.scenes) {
            const std::string& name = scene.name.text;
            for (const model::Scene::Key& key : scene.keys) search(name, "key " + key.key.text, key.body);
            search(name, "init", scene.init);
            search(name, "update", scene.update);
            search(name, "exit", scene.exit);
            search_machines(name, scene.machines);
            for (const model::Entity& entity : scene.entities) search_entity(name, entity.name, entity.blueprint);
        }
        for (const model::Entity& entity : scenario_.entities) search_entity(anywhere, entity.name, entity.blueprint);
        for (const model::Prefab& prefab : scenario_.prefabs) search_entity(anywhere, prefab.name, prefab.blueprint);
        for (const model::Dialogue& talk : scenario_.dialogues) search(anywhere, "dialogue " + talk.name.text, talk);
        return std::move(diagram_);
    }

private:
    static constexpr const char* anywhere = "any scene";

    // A name with a space in it is no scene's.
    int node(const std::string& name) {
        if (!nodes_.contains(name)) nodes_[name] = add(diagram_, {name, Shape::marker});
        return nodes_[name];
    }

    void search_machines(const std::string& from, const std::vector<int>& machines) {
        for (const int machine : machines)
            search(from, scenario_.machines[machine].name.text, scenario_.machines[machine].states);
    }

    void search_entity(const std::string& from, const syntax::Name& name, const model::Blueprint& blueprint) {
        search(from, name.text, blueprint);
        search_machines(from, blueprint.machines);
        for (const model::Attachment& attachment : blueprint.components) {
            const model::Component& type = scenario_.components[attachment.type];
            search(from, name.text, type.update);
            for (const model::Component::Command& command : type.commands) search(from, name.text, command.body);
        }
    }

    template <class Code>
    void search(const std::string& from, const std::string& label, const Code& code) {
        compile::Walker walker(functions_);
        walker.on_statement = [&](const Statement& statement) {
            switch (statement.kind) {
            case Statement::Kind::scene: return connect(from, statement.name.text, label, statement.span);
            case Statement::Kind::open: return connect(from, statement.name.text, label + ": open", statement.span);
            case Statement::Kind::close: return connect(from, "scene below", label + ": close", statement.span);
            case Statement::Kind::quit: return connect(from, "the end", label + ": quit", statement.span);
            default: return;
            }
        };
        walker.walk(code);
    }

    void connect(const std::string& from, const std::string& to, const std::string& label, Span span) {
        // A prefab's code that a scene's entity has shown already says nothing new.
        const bool is_first = placed_.insert(span).second;
        if ((from == anywhere && !is_first) || !drawn_.insert({from, to, label}).second) return;
        const int source = node(from);
        diagram_.edges.push_back({source, node(to), label, span});
    }

    const model::Scenario& scenario_;
    compile::Functions functions_;
    Diagram diagram_ = blank(Diagram::Kind::scenes, "scenes");
    std::map<std::string, int> nodes_;
    std::set<Span> placed_;
    std::set<std::array<std::string, 3>> drawn_;
};

}  // namespace

std::vector<Diagram> diagrams_of(const model::Scenario& scenario, const Sources& sources, const Counts& counts) {
    std::vector<Diagram> all;
    all.reserve(scenario.machines.size() + 1 + scenario.dialogues.size());
    for (const model::Machine& machine : scenario.machines) all.push_back(machine_diagram(machine, sources, counts));
    if (!scenario.scenes.empty()) all.push_back(SceneFlow(scenario).finish());
    for (const model::Dialogue& dialogue : scenario.dialogues) all.push_back(dialogue_diagram(dialogue, counts));
    return all;
}

}  // namespace cbp::view
