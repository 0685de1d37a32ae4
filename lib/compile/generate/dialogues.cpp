// Lowers a dialogue's graph to a script of beats.
#include <fmt/format.h>

#include "compile/generate/beats.hpp"
#include "compile/generate/generate.hpp"
#include "compile/lower/library.hpp"
#include "compile/plan/initial_values.hpp"

namespace cbp::compile {
namespace {

using program::Beat;
using Probe = program::Probe::Kind;

// A reply as it is offered: one with `each` is several.
struct Option {
    const model::Reply* reply = nullptr;
    std::string id;
    std::optional<Value> row;
};

class ScriptWriter {
public:
    ScriptWriter(Compilation& compilation, const Plan& plan, const model::Dialogue& dialogue)
        : compilation_(compilation), plan_(plan), dialogue_(dialogue), script_{compilation.text(dialogue.name.text)} {}

    program::Script write() {
        // Jumps go forward too, so the nodes' positions are counted first.
        std::size_t position = 1;
        for (const model::Node& node : dialogue_.nodes) {
            positions_.push_back(static_cast<double>(position));
            position += 2 + std::max<std::size_t>(node.lines.size(), 1) + (node.replies.empty() ? 0 : 1);
            for (const Option& option : options_of(node))
                position += 2 + std::max<std::size_t>(option.reply->lines.size(), 1);
        }
        Walker walker(compilation_.functions);
        walker.on_expression = [&](const Expr& expr) {
            if (expr.kind == Expr::Kind::call && expr.name.text == "visits" && !expr.parts.empty())
                counted_.insert(expr.parts[0]->name.text);
        };
        walker.walk(dialogue_);

        add_jump(dialogue_.start, dialogue_.start.front().span, fmt::format("the start of '{}'", dialogue_.name.text));
        for (const model::Node& node : dialogue_.nodes) add_node(node);
        return std::move(script_);
    }

private:
    std::vector<Option> options_of(const model::Node& node) {
        std::vector<Option> options;
        for (const model::Reply& reply : node.replies) {
            const Id* table = find_in(compilation_.tables, reply.each.kind.text);
            if (table == nullptr) options.push_back({&reply, reply.id.text});
            for (Id row = 0; table != nullptr && row < compilation_.scenario.tables[*table].rows.size(); ++row) {
                options.push_back({&reply,
                                   reply.id.text + "." + compilation_.scenario.tables[*table].rows[row].name.text,
                                   Value{{Kind::row, *table}, {compilation_.number(row)}}});
            }
        }
        return options;
    }

    void add_beat(Beat::Kind kind, Span span, const std::function<void(Lowering&)>& build) {
        script_.beats.push_back(make_beat(compilation_, plan_, dialogue_, kind, node_, span, [&](Lowering& at) {
            if (row_) at.scope.locals.push_back({"it", *row_});
            build(at);
        }));
        script_.beats.back().is_reply = in_reply_;
    }

    void add_jump(const std::vector<model::Edge>& edges, Span span, const std::string& where) {
        add_beat(Beat::Kind::jump, span, [&](Lowering& at) {
            if (edges.empty()) return answer(at, {at.number(end_of_talk)});
            at.leavable([&] {
                for (const model::Edge& edge : edges) {
                    const std::string target = edge.to == model::Edge::end ? "end" : dialogue_.nodes[edge.to].name.text;
                    lower_rule(at, edge.span, "edge to " + target, {}, edge.when.get(), [&] {
                        if (edges.size() > 1) at.cover(Probe::branch, edge.span, "to " + target);
                        answer(at, {at.number(edge.to == model::Edge::end ? end_of_talk : positions_[edge.to])});
                        at.leave();
                    });
                }
                at.fault(span, fmt::format("no edge holds at {}", where));
            });
        });
    }

    void add_lines(const std::vector<model::Line>& lines, const std::string& id, Span span) {
        if (lines.empty()) add_beat(Beat::Kind::say, span, [](Lowering&) {});
        for (const model::Line& line : lines) {
            add_beat(Beat::Kind::say, line.span, [&](Lowering& at) { say(at, line, id); });
        }
    }

    Operand once_slot(const Option& option) {
        const bool for_all = option.reply->once == model::Reply::Once::per_world;
        // Replies with no id of their own all have small numbers, and must not be taken for each other.
        const bool numbered = std::isdigit(static_cast<unsigned char>(option.id.front())) != 0;
        const std::string name =
            fmt::format("{}.{}{} (said)", dialogue_.name.text, numbered ? node_ + "." : "", option.id);
        return compilation_.shared_slot(for_all ? program::world_table : plan_.table, name);
    }

    Operand status_of(Lowering& at, const Option& option) {
        const model::Reply& reply = *option.reply;
        const Operand status = at.variable(at.number(Beat::Reply::hidden));
        const Temporarily locals(at.scope.locals, at.scope.locals);
        if (option.row) at.scope.locals.push_back({"it", *option.row});
        const Operand unsaid =
            reply.once == model::Reply::Once::no ? at.number(1) : at.negation(at.to_condition(once_slot(option)));
        const auto offer = [&] {
            at.assign(status, at.number(Beat::Reply::disabled));
            const auto enable = [&] { at.assign(status, at.number(Beat::Reply::enabled)); };
            if (reply.enabled)
                lower_rule(at, reply.enabled->span, "enabling of reply " + option.id, {}, reply.enabled.get(), enable);
            else
                enable();
        };
        if (compilation_.options.explains) {
            at.when(at.negation(unsaid), [&] {
                const Id rule = compilation_.text(fmt::format("reply {} (`once`, and already said)", option.id));
                at.emit({.kind = Site::Kind::verdict, .on_request = true, .span = reply.span, .text = rule},
                        {{Kind::boolean, {at.number(0)}}});
            });
        }
        at.when(unsaid, [&] {
            lower_when(at, reply.each.where.get(),
                       [&] { lower_rule(at, reply.span, "reply " + option.id, {}, reply.when.get(), offer); });
        });
        return status;
    }

    void add_node(const model::Node& node) {
        node_ = node.name.text;
        const std::vector<Option> options = options_of(node);
        const std::string where = fmt::format("node '{}'", node_);
        add_beat(Beat::Kind::node, node.name.span, [&](Lowering& at) {
            at.cover(Probe::node, node.name.span, dialogue_.name.text + "." + node_);
            if (counted_.contains(node_))
                at.assign(visits_slot(at, node_), at.arithmetic(Op::add, visits_slot(at, node_), at.number(1)));
            lower_unit(at, node.body);
        });
        add_lines(node.lines, node_, node.name.span);

        const std::size_t offer = script_.beats.size();
        if (!node.replies.empty()) {
            add_beat(Beat::Kind::offer, node.name.span, [&](Lowering& at) {
                std::vector<Operand> statuses;
                statuses.reserve(options.size());
                for (const Option& option : options) statuses.push_back(status_of(at, option));
                answer(at, statuses);
            });
        }
        if (!node.replies.empty() && node.next.empty()) {
            add_beat(Beat::Kind::jump, node.name.span, [&](Lowering& at) {
                at.fault(node.name.span, fmt::format("no reply of {} holds, and it has no `next`", where));
            });
        } else {
            add_jump(node.next, node.name.span, where);
        }
        for (const Option& option : options) {
            script_.beats[offer].replies.push_back(
                {compilation_.text(option.id), static_cast<Id>(script_.beats.size()), option.reply->span});
            add_reply(option, where);
        }
    }

    void add_reply(const Option& option, const std::string& where) {
        const model::Reply& reply = *option.reply;
        const Temporarily row(row_, option.row);
        const Temporarily in_reply(in_reply_, true);
        add_beat(Beat::Kind::run, reply.span, [&](Lowering& at) {
            at.cover(Probe::reply, reply.span, reply.id.text);
            if (reply.once != model::Reply::Once::no) at.assign(once_slot(option), at.number(1));
            lower_unit(at, reply.body);
        });
        add_lines(reply.lines, option.id, reply.span);
        add_jump(reply.to, reply.span, fmt::format("reply '{}' of {}", option.id, where));
    }

    Compilation& compilation_;
    const Plan& plan_;
    const model::Dialogue& dialogue_;
    program::Script script_;
    std::vector<double> positions_;
    Names counted_;
    std::string node_;
    std::optional<Value> row_;
    bool in_reply_ = false;
};

program::TalkerPart describe_talker(Compilation& compilation, const Plan& plan, const PartPlan& part,
                                    std::size_t most_replies, std::size_t most_calls) {
    Lowering at = Lowering::of_entity(compilation, plan);
    at.scope.role.alone = true;
    const model::Variable* can_talk =
        part.attachment != nullptr ? find_variable(part.attachment->values, "can_talk") : nullptr;
    if (can_talk != nullptr && is_read_late(*part.type, *can_talk)) {
        at.assign(part.word("can_talk"), at.to_word(lower_condition(at, *can_talk->value, "`can_talk`")));
    }
    program::TalkerPart talker{part.index,
                               part.span,
                               at.finish(plan.name + " can_talk"),
                               part.word("pause"),
                               part.word("max_replies"),
                               part.word("keys"),
                               part.word("can_talk"),
                               part.word("focus"),
                               part.word("state"),
                               part.word("node"),
                               part.word("talking"),
                               part.word("selected"),
                               part.word("_partner"),
                               part.word("_dialogue"),
                               part.word("_beat"),
                               part.word("_deadline")};
    for (std::size_t reply = 1; reply <= most_replies; ++reply) {
        talker.offer.push_back(
            compilation.add_small_slot(plan.table, fmt::format("{} (reply {})", part.name(), reply), part.present));
    }
    for (std::size_t call = 1; call <= most_calls; ++call) {
        talker.calls.push_back(compilation.add_slot(plan.table, fmt::format("{} (call {})", part.name(), call),
                                                    Kind::number, part.present));
    }
    return talker;
}

}  // namespace

void generate_dialogues(Compilation& compilation, const Plan& plan) {
    const auto generate = [&](const model::Dialogue* dialogue) {
        program::Script script = dialogue->steps.empty() ? ScriptWriter(compilation, plan, *dialogue).write()
                                                         : script_of_steps(compilation, plan, *dialogue);
        compilation.program.shapes[plan.table].scripts.push_back(std::move(script));
    };
    std::ranges::for_each(plan.dialogues, generate);
    for (const model::Dialogue* dialogue : plan.spare_dialogues) {
        const Temporarily suspect(compilation.extras.suspect, {plan.blueprint, dialogue});
        generate(dialogue);
    }
}

void generate_talkers(Compilation& compilation) {
    program::Program& program = compilation.program;
    std::size_t most_replies = 0;
    std::size_t most_calls = 0;
    for (const program::Shape& shape : program.shapes) {
        for (const program::Script& script : shape.scripts) {
            most_calls = std::max(most_calls, script.depth);
            for (const Beat& beat : script.beats) most_replies = std::max(most_replies, beat.replies.size());
        }
    }
    for (const Plan& plan : compilation.plans) {
        for (const PartPlan& part : plan.parts) {
            if (!part.is(model::Builtin::dialogue_controller)) continue;
            program::TalkerPart talker = describe_talker(compilation, plan, part, most_replies, most_calls);
            program.shapes[plan.table].talkers.push_back(std::move(talker));
        }
        if (plan.made && !program.shapes[plan.table].talkers.empty()) program.talker_tables.push_back(plan.table);
    }
    if (program.talker_tables.empty()) return;

    program.talker_kind = compilation.kind_with_part(model::Builtin::dialogue_controller);
    program.talk_states = {compilation.text("FREE"), compilation.text("LISTENING"), compilation.text("CHOOSING_REPLY"),
                           compilation.text("REPLYING"), compilation.text("PAUSE")};
    program.space_key = compilation.key("space");
    program.up_key = compilation.key("up");
    program.down_key = compilation.key("down");
    for (const auto& [name, command] : {std::pair{"TalkStart", &program.talk_start}, {"TalkEnd", &program.talk_end}}) {
        if (!compilation.survey.handled.contains(name)) continue;
        *command = compilation.commands.at(name);
        if (!program.commands[*command].arguments.empty()) {
            compilation.error(compilation.scenario.commands[*command].name.span,
                              fmt::format("'{}' is sent by the engine, and takes no arguments", name));
        }
    }
}

}  // namespace cbp::compile
