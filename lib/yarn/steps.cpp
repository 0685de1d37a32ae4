#include "yarn/steps.hpp"

#include <fmt/core.h>

#include <functional>

#include "yarn/library.hpp"
#include "yarn/saliency.hpp"

namespace cbp::yarn {
namespace {

using model::Edge;
using model::Step;
using Kind = Step::Kind;

class StepWriter {
public:
    StepWriter(Saliency saliency, Translator& translator) : saliency_(saliency), translator_(translator) {}

    std::vector<Step> write(const std::vector<Opening>& openings) {
        add(Kind::start, openings.front().span);
        for (const Opening& opening : openings) {
            steps_[0].edges.push_back({opening.span, opening.when, opening.title != nullptr ? here() : Edge::end});
            if (opening.title == nullptr) continue;
            // A controller changes state at most once a tick, and a node may begin with its options or its end.
            name_ = opening.title->name;
            add(Kind::wait, opening.span).value = Code{opening.span}.number(0);
            add(Kind::branch, opening.span);
            lead_to(*opening.title, nullptr);
        }
        std::map<const Title*, int> positions;
        for (const Title& title : translator_.titles.all()) {
            positions[&title] = here();
            title.is_group() ? add_group(title) : add_node(*title.nodes.front());
        }
        for (const Link& link : links_) steps_[link.step].edges[link.edge].to = positions.at(link.title);
        return std::move(steps_);
    }

private:
    // An edge to a node that may not have been written yet.
    struct Link {
        std::size_t step;
        std::size_t edge;
        const Title* title;
    };

    int here() const { return static_cast<int>(steps_.size()); }
    Step& add(Kind kind, Span span) { return steps_.emplace_back(Step{kind, span, name_}); }

    void add_run(Span span, syntax::Block body) {
        if (!body.empty()) add(Kind::run, span).body = std::move(body);
    }

    // Of the last step.
    void lead_to(const Title& title, ExprPtr when) {
        links_.push_back({steps_.size() - 1, steps_.back().edges.size(), &title});
        steps_.back().edges.push_back({steps_.back().span, std::move(when)});
    }

    // By the name in `_to`. Every such step has an edge for each title, so they share the conditions.
    void lead_to_any_title() {
        const std::vector<Title>& titles = translator_.titles.all();
        for (std::size_t place = 0; place < titles.size(); ++place) {
            const Code code{titles[place].span()};
            if (place == is_named_.size())
                is_named_.push_back(code.apply(Operator::equal, {code.name("_to"), code.text(titles[place].name)}));
            lead_to(titles[place], is_named_[place]);
        }
    }

    // The last step takes one of its edges or none. Writes what each leads to; they all meet again after that.
    void add_ways(const std::function<void(std::size_t)>& write_way) {
        const std::size_t fork = steps_.size() - 1;
        const std::size_t ways = steps_[fork].edges.size();
        std::vector<std::size_t> exits;
        for (std::size_t way = 0; way < ways; ++way) {
            exits.push_back(steps_.size());
            add(Kind::branch, steps_[fork].span);
            steps_[fork].edges[way].to = here();
            write_way(way);
        }
        for (const std::size_t exit : exits) steps_[exit].edges.push_back({steps_[exit].span, nullptr, here()});
    }

    void add_pick(const std::vector<Candidate>& candidates, Saliency saliency,
                  const std::function<void(std::size_t)>& write_way) {
        Pick pick = pick_among(candidates, saliency, translator_.memory);
        Step& fork = add(Kind::branch, candidates.front().span);
        fork.body = std::move(pick.preparation);
        for (std::size_t way = 0; way < candidates.size(); ++way)
            fork.edges.push_back({candidates[way].span, pick.outcomes[way].when});
        add_ways([&](std::size_t way) {
            add_run(candidates[way].span, std::move(pick.outcomes[way].body));
            write_way(way);
        });
    }

    // Yarn counts a visit as the node is left.
    syntax::Block leaving(Span span) {
        syntax::Block block;
        translator_.memory.count_visit({span}, title_, block);
        if (name_ != title_) translator_.memory.count_visit({span}, name_, block);
        return block;
    }

    void add_return(Span span) {
        add_run(span, leaving(span));
        add(Kind::back, span);
    }

    void add_node(const Node& node) {
        title_ = node.title.text;
        name_ = full_name(node);
        add(Kind::node, node.title.span);
        add_block(node.body);
        add_return(node.title.span);
    }

    void add_group(const Title& group) {
        name_ = title_ = group.name;
        std::vector<Candidate> candidates;
        candidates.reserve(group.nodes.size());
        for (const Node* node : group.nodes)
            candidates.push_back({node->title.span, translator_.is_open(*node), node->when});
        add_pick(candidates, saliency_, [&](std::size_t way) { add_node(*group.nodes[way]); });
        name_ = title_;
        add_return(group.span());
    }

    void add_block(const Block& block) {
        for (const Statement& statement : block) add_statement(statement);
    }

    void add_branch(const Branch& branch) {
        if (!branch.text.words.empty()) add(Kind::say, branch.text.span).value = translator_.line(branch.text);
        add_block(branch.body);
    }

    std::vector<Candidate> candidates_of(const Statement& statement) {
        std::vector<Candidate> candidates;
        candidates.reserve(statement.branches.size());
        for (const Branch& branch : statement.branches) {
            const Span span = branch.text.words.empty() ? branch.condition.span : branch.text.span;
            candidates.push_back({span, translator_.holds(branch.condition), {&branch.condition, 1}});
        }
        return candidates;
    }

    void add_one_of(const Statement& statement, Saliency saliency) {
        const std::vector<Candidate> candidates = candidates_of(statement);
        if (candidates.size() == 1 && !candidates[0].holds) return add_branch(statement.branches[0]);
        add_pick(candidates, saliency, [&](std::size_t way) { add_branch(statement.branches[way]); });
    }

    void add_options(const Statement& options) {
        const std::vector<Candidate> candidates = candidates_of(options);
        Pick pick = pick_among(candidates, Saliency::first, translator_.memory);
        Step& offer = add(Kind::offer, options.span);
        for (const Candidate& candidate : candidates) offer.edges.push_back({candidate.span, candidate.holds});
        add_ways([&](std::size_t way) {
            const Branch& option = options.branches[way];
            const std::string id = id_of(option, options);
            steps_.push_back({Kind::reply, option.text.span, name_, id, nullptr, std::move(pick.outcomes[way].body)});
            steps_.push_back({Kind::answer, option.text.span, name_, id, translator_.line(option.text)});
            add_block(option.body);
        });
    }

    void add_departure(Kind kind, const Statement& statement) {
        const Expr& destination = statement.value;
        const Code code{destination.span};
        const bool is_named = destination.kind == Expr::Kind::text;
        syntax::Block body = kind == Kind::leave ? leaving(statement.span) : syntax::Block{};
        if (!is_named) body.insert(body.begin(), code.let("_to", translator_.value(destination)));
        add(kind, statement.span).body = std::move(body);
        if (!is_named) {
            lead_to_any_title();
            steps_.back().edges.push_back(
                {code.span,
                 code.fail({code.text("there is no node '"), code.name("_to"), code.text("'")}, code.boolean(true))});
        } else if (const Title* title = translator_.titles.find(destination.name)) {
            lead_to(*title, nullptr);
        } else {
            translator_.diagnostics.error(code.span, fmt::format("there is no node '{}'", destination.name),
                                          translator_.titles.suggest(destination.name, translator_.diagnostics));
        }
        if (kind == Kind::call) add(Kind::run, statement.span).body = leaving(statement.span);
    }

    syntax::Statement call_of(const Expr& call) {
        const ExprPtr value = translator_.value(call);
        const model::Function* own = find_function(translator_.scenario, call.name);
        if (own == nullptr || own->value) return Code{call.span}.let("_unused", value);
        return {.kind = own->host ? syntax::Statement::Kind::call : syntax::Statement::Kind::run,
                .span = call.span,
                .name = value->name,
                .arguments = value->parts};
    }

    void add_statement(const Statement& statement) {
        const Code code{statement.span};
        switch (statement.kind) {
        case Statement::Kind::line:
        case Statement::Kind::clauses: return add_one_of(statement, Saliency::first);
        case Statement::Kind::line_group: return add_one_of(statement, saliency_);
        case Statement::Kind::options: return add_options(statement);
        case Statement::Kind::set: {
            const ExprPtr value =
                Translator::combine(code, statement.op, statement.value.type, code.world(statement.name.text),
                                    translator_.value(statement.value));
            return add_run(code.span, {code.set(statement.name.text, value)});
        }
        case Statement::Kind::call: return add_run(code.span, {call_of(statement.value)});
        case Statement::Kind::command:
            return steps_.push_back({Kind::cue,
                                     code.span,
                                     name_,
                                     {},
                                     translator_.command(statement.text),
                                     translator_.send(statement.text)});
        case Statement::Kind::wait:
            add(Kind::cue, code.span).value = translator_.command(statement.text);
            return steps_.push_back(
                {Kind::wait, code.span, name_, {}, code.call("_number", {translator_.value(statement.value)})});
        case Statement::Kind::jump: return add_departure(Kind::leave, statement);
        case Statement::Kind::detour: return add_departure(Kind::call, statement);
        case Statement::Kind::back: return add_return(code.span);
        case Statement::Kind::stop:
            return steps_.push_back({Kind::leave, code.span, name_, {}, nullptr, leaving(code.span), {{code.span}}});
        }
    }

    Saliency saliency_;
    Translator& translator_;
    std::vector<Step> steps_;
    std::vector<Link> links_;
    std::vector<ExprPtr> is_named_;  // by title
    std::string title_;              // of the node at hand
    std::string name_;               // with its subtitle
};

}  // namespace

std::string id_of(const Branch& option, const Statement& options) {
    return option.id ? option.id.text : std::to_string(&option - options.branches.data() + 1);
}

std::vector<Step> write_steps(const std::vector<Opening>& openings, Saliency saliency, Translator& translator) {
    return StepWriter(saliency, translator).write(openings);
}

}  // namespace cbp::yarn
