#include "study/tuner/influence.hpp"

#include <algorithm>
#include <cmath>

namespace cbp::study {
namespace {

constexpr double probe_reach = 0.1;   // of a range, to each side
constexpr double clear_errors = 2.5;  // the standard errors by which a change is more than noise

double variance_of(const Measurement& one) { return one.spread * one.spread / one.counted; }

}  // namespace

std::vector<Probe> probes_about(const Space& space, const Position& answer) {
    std::vector<Probe> probes;
    for (std::size_t at = 0; at < space.size(); ++at) {
        const Knob& knob = space.knobs()[at];
        const auto add = [&](double from, double to) {
            if (from == to) return;
            Probe& probe = probes.emplace_back(Probe{at, answer, answer});
            probe.from[at] = from;
            probe.to[at] = to;
        };
        if (knob.is_ordered()) {
            const double reach = std::max(probe_reach, knob.grain());
            add(knob.snap(answer[at] - reach), knob.snap(answer[at] + reach));
        } else {
            for (std::size_t choice = 0; choice < knob.choices.size(); ++choice)
                add(answer[at], static_cast<double>(choice));
        }
    }
    return probes;
}

std::vector<Influence> influences_of(const Space& space, const Search& search, const std::vector<Probe>& probes,
                                     const std::vector<Observation>& observations) {
    std::vector<Influence> influences;
    for (std::size_t at = 0; at < probes.size(); ++at) {
        const auto& [number, from, to] = probes[at];
        const Knob& knob = space.knobs()[number];
        Influence influence{knob.name, knob.setting(from[number]), knob.setting(to[number])};
        for (std::size_t goal = 0; goal < observations[2 * at].goals.size(); ++goal) {
            const Measurement& before = observations[2 * at].goals[goal];
            const Measurement& after = observations[2 * at + 1].goals[goal];
            const double change = influence.changes.emplace_back(after.value - before.value);
            if (std::abs(change) > clear_errors * std::sqrt(variance_of(before) + variance_of(after))) {
                influence.matters = true;
                influence.share += std::abs(change) / search.tolerance(goal);
            }
        }
        if (influences.empty() || influences.back().param != knob.name)
            influences.push_back(std::move(influence));
        else if (influence.share > influences.back().share)
            influences.back() = std::move(influence);
    }
    double total = 0;
    for (const Influence& influence : influences) total += influence.share;
    for (Influence& influence : influences) influence.share = influence.matters ? influence.share / total : 0;
    std::ranges::sort(influences, [](const Influence& a, const Influence& b) {
        return std::tie(b.share, a.param) < std::tie(a.share, b.param);
    });
    return influences;
}

}  // namespace cbp::study
