#include "explore/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/counted.hpp"
#include "syntax/encoding.hpp"
#include "verify/quoting.hpp"

namespace cbp::explore {
namespace {

using program::Probe;
using verify::json_text;

struct Noun {
    std::string_view one, many;
};

Noun noun_for(Probe::Kind kind) {
    switch (kind) {
    case Probe::Kind::node: return {"node", "nodes"};
    case Probe::Kind::reply: return {"reply", "replies"};
    case Probe::Kind::state: return {"state", "states"};
    default: return {"line", "lines"};
    }
}

std::string counted(std::uint64_t count, Noun noun) {
    return fmt::format("{} {}", count, count == 1 ? noun.one : noun.many);
}

std::string_view name_of(FaultKind kind) {
    return std::array{"error", "expectation", "dead-end", "soft-lock"}[static_cast<std::size_t>(kind)];
}

std::vector<std::string> moves_of(const Report& report) {
    std::vector<std::string> moves;
    for (const model::Explore::Move& move : report.scenario->model.explore.moves) moves.push_back(move.yaml);
    return moves.empty() ? std::vector<std::string>{"talk", "choose"} : moves;
}

struct Tally {
    std::size_t reached = 0;
    std::size_t all = 0;
};

std::map<Probe::Kind, Tally> tally(const Report& report) {
    std::map<Probe::Kind, Tally> tallies;
    for (const Probe& probe : report.reached) ++tallies[probe.kind].reached;
    for (const auto* probes : {&report.reached, &report.unreached}) {
        for (const Probe& probe : *probes) ++tallies[probe.kind].all;
    }
    return tallies;
}

std::string_view why_it_ended(Ending ending) {
    switch (ending) {
    case Ending::exhausted: return "every state was searched";
    case Ending::satisfied: return "the search had stopped finding anything new; --all goes on";
    case Ending::out_of_time: return "the time ran out; --budget gives more";
    case Ending::out_of_moves: return "the moves ran out; --max-moves gives more";
    case Ending::out_of_memory: return "the memory ran out; --memory gives more";
    }
    return {};
}

std::string verdict(const Report& report) {
    const std::string scope =
        fmt::format("for seed {} and the moves {}", report.seed, fmt::join(moves_of(report), ", "));
    if (!report.faults.empty())
        return fmt::format("{} {} ({})", counted(report.faults.size(), {"fault", "faults"}), scope,
                           why_it_ended(report.ending));
    if (report.is_sound()) {
        return fmt::format("sound {}: nothing fails{}", scope,
                           report.scenario->model.explore.goal ? ", and the goal can always be reached" : "");
    }
    return fmt::format("no verdict: no fault was found {} ({})", scope, why_it_ended(report.ending));
}

std::string place_json(const Sources& sources, Span span) {
    const Location where = sources.locate(span);
    return fmt::format(R"("file":{},"line":{},"column":{})", json_text(where.path), where.line, where.column);
}

template <class Items, class Render>
std::string json_list(const Items& items, Render render) {
    std::string list;
    for (const auto& item : items) list += (list.empty() ? "" : ",") + render(item);
    return list;
}

}  // namespace

verify::Status Report::status() const {
    return !faults.empty() ? verify::Status::failed : is_sound() ? verify::Status::passed : verify::Status::no_verdict;
}

std::string render_faults(const Report& report, const Delivery& delivery, bool colour) {
    std::string text;
    for (const Fault& fault : report.faults) {
        text += render(fault.diagnostic, report.scenario->sources, colour);
        if (fault.steps.empty()) text += "it takes no input\n";
        if (!fault.steps.empty())
            text += fault.is_shortest ? "the shortest input that leads to it:\n" : "input that leads to it:\n";
        for (const std::string& step : fault.steps) text += fmt::format("  - {}\n", step);
        if (&fault != report.faults.data()) continue;
        text += delivery.saved_as.empty()
                    ? fmt::format("to save it as a scenario: {} --out fault.yaml\n", delivery.command)
                    : fmt::format("to reproduce it: cbp-sim run {}\n", verify::shell_word(delivery.saved_as));
    }
    return text;
}

std::string render_summary(const Report& report, const Delivery& delivery) {
    std::string text;
    if (!report.unreached.empty()) text += report.unreached_is_proven ? "out of reach:\n" : "not reached:\n";
    for (const Probe& probe : report.unreached) {
        const Location where = report.scenario->sources.locate(probe.span);
        text += fmt::format("  {}:{}: {} {}\n", where.path, where.line, noun_for(probe.kind).one,
                            probe.kind == Probe::Kind::line ? syntax::one_line(where.line_text) : probe.name);
    }
    std::vector<std::string> shares;
    for (const auto& [kind, count] : tally(report))
        shares.push_back(fmt::format("{} of {}", count.reached, counted(count.all, noun_for(kind))));
    if (!shares.empty()) text += fmt::format("reached {}\n", fmt::join(shares, ", "));
    text += fmt::format("made {} between {} in {:.1f} s\n", counted(report.work.moves, {"move", "moves"}),
                        counted(report.work.states, {"game state", "game states"}), delivery.seconds);

    if (!report.had_moves) text += "note: no move was ever possible; list some under `explore: moves:`\n";
    if (report.filled_memory) text += "note: the states filled the memory, and the search went on at random\n";
    if (report.unconfirmed != 0) {
        text += fmt::format("note: left out {} that a run did not confirm\n",
                            counted(report.unconfirmed, {"suspected fault", "suspected faults"}));
    }
    return text + verdict(report) + "\n";
}

std::string render_json(const Report& report, const Delivery& delivery) {
    const Sources& sources = report.scenario->sources;
    const std::string faults = json_list(report.faults, [&](const Fault& fault) {
        return fmt::format(R"({{"kind":"{}",{},"message":{},"steps":[{}],"shortest":{},"scenario":{}}})",
                           name_of(fault.kind), place_json(sources, fault.diagnostic.span),
                           json_text(fault.diagnostic.message), json_list(fault.steps, json_text), fault.is_shortest,
                           json_text(fault.reproduction));
    });
    const std::string unreached = json_list(report.unreached, [&](const Probe& probe) {
        return fmt::format(R"({{"kind":"{}","name":{},{}}})", noun_for(probe.kind).one, json_text(probe.name),
                           place_json(sources, probe.span));
    });
    const std::string coverage = json_list(tally(report), [](const auto& entry) {
        return fmt::format(R"("{}":{{"reached":{},"total":{}}})", noun_for(entry.first).many, entry.second.reached,
                           entry.second.all);
    });
    return fmt::format(
        R"({{"ok":{},"verdict":"{}","exhaustive":{},"seed":{},"allowed":[{}],"states":{},"moves":{},"choices":{},)"
        R"("seconds":{:.3f},"faults":[{}],"unconfirmed":{},"coverage":{{{}}},"unreached":[{}],"unreached_proven":{}}})",
        report.is_sound(),
        !report.faults.empty() ? "faulty"
        : report.is_sound()    ? "sound"
                               : "unknown",
        report.ending == Ending::exhausted, report.seed, json_list(moves_of(report), json_text), report.work.states,
        report.work.moves, report.work.choices, delivery.seconds, faults, report.unconfirmed, coverage, unreached,
        report.unreached_is_proven);
}

}  // namespace cbp::explore
