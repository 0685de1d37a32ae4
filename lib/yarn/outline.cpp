// A script as a graph, for diagrams: its nodes, and the options and jumps that lead from one to another.
#include <algorithm>

#include "base/limits.hpp"
#include "syntax/encoding.hpp"
#include "yarn/steps.hpp"

namespace cbp::yarn {
namespace {

using model::Edge;

class Outliner {
public:
    Outliner(const Sources& sources, const Titles& titles, model::Dialogue& dialogue)
        : sources_(sources), titles_(titles), dialogue_(dialogue), detours_(titles_.all().size()) {}

    void write(const std::vector<Opening>& openings) {
        for (const Opening& opening : openings)
            dialogue_.start.push_back(
                {opening.span, opening.when, opening.title != nullptr ? number_of(*opening.title) : Edge::end});
        // A title's node has the title's number; the nodes of groups follow those.
        for (const Title& title : titles_.all()) dialogue_.nodes.push_back({{title.name, title.span()}});
        for (const Title& title : titles_.all()) {
            title_ = number_of(title);
            for (const Node* node : title.nodes) {
                if (title.is_group()) {
                    dialogue_.nodes[title_].next.push_back(
                        {node->title.span, label(node->when.front()), static_cast<int>(dialogue_.nodes.size())});
                    dialogue_.nodes.push_back({{full_name(*node), node->title.span}});
                }
                model::Node& outline = title.is_group() ? dialogue_.nodes.back() : dialogue_.nodes[title_];
                add_edges(node->body, nullptr, outline, outline.next);
            }
        }
        dialogue_.depth = deepest_detour();
    }

private:
    int number_of(const Title& title) const { return static_cast<int>(&title - titles_.all().data()); }

    // It never runs, so it is the condition as the writer spelled it.
    ExprPtr label(const Condition& condition) const {
        const Span span = condition.test ? condition.test->span : condition.span;
        return Code{span}.name(syntax::one_line(sources_.text(span)));
    }

    void add_edges(const Block& block, const ExprPtr& when, model::Node& node, std::vector<Edge>& edges) {
        for (const Statement& statement : block) {
            if (statement.kind == Statement::Kind::stop) edges.push_back({statement.span, when});
            if (statement.kind == Statement::Kind::jump || statement.kind == Statement::Kind::detour)
                add_departure(statement, when, edges);
            for (const Branch& branch : statement.branches) {
                if (statement.kind == Statement::Kind::options) {
                    add_reply(branch, statement, node);
                    continue;
                }
                if (node.lines.empty() && !branch.text.words.empty())
                    node.lines.push_back({branch.text.span, words_of(branch.text)});
                add_edges(branch.body, branch.condition.span.known() ? label(branch.condition) : when, node, edges);
            }
        }
    }

    ExprPtr words_of(const Text& text) const { return Code{text.span}.text(std::string(sources_.text(text.span))); }

    void add_reply(const Branch& option, const Statement& options, model::Node& node) {
        model::Reply reply{option.text.span, {id_of(option, options), option.text.span}};
        add_edges(option.body, nullptr, node, reply.to);
        if (reply.to.empty()) return;
        if (option.condition.span.known()) reply.enabled = label(option.condition);
        reply.lines.push_back({option.text.span, words_of(option.text), nullptr, true});
        node.replies.push_back(std::move(reply));
    }

    void add_departure(const Statement& statement, const ExprPtr& when, std::vector<Edge>& edges) {
        const Title* target = statement.value.kind == Expr::Kind::text ? titles_.find(statement.value.name) : nullptr;
        if (target != nullptr) edges.push_back({statement.span, when, number_of(*target)});
        if (statement.kind == Statement::Kind::detour) detours_[title_].push_back(target);
    }

    // Each level takes a slot in every controller, so it is worth knowing that most scripts need one or two.
    std::size_t deepest_detour() const {
        std::vector<std::size_t> depths(detours_.size());
        for (std::size_t round = 0; round < limits::detours; ++round) {
            for (std::size_t title = 0; title < detours_.size(); ++title) {
                for (const Title* target : detours_[title])
                    depths[title] =
                        std::max(depths[title], target != nullptr ? depths[number_of(*target)] + 1 : limits::detours);
            }
        }
        return std::min(std::ranges::max(depths), limits::detours);
    }

    const Sources& sources_;
    const Titles& titles_;
    model::Dialogue& dialogue_;
    std::vector<std::vector<const Title*>> detours_;  // from each title; null if it is not known before the run
    int title_ = 0;
};

}  // namespace

void write_outline(const std::vector<Opening>& openings, const Sources& sources, const Titles& titles,
                   model::Dialogue& dialogue) {
    Outliner(sources, titles, dialogue).write(openings);
}

}  // namespace cbp::yarn
