#include "explore/explore.hpp"

#include <algorithm>

#include "explore/reproduction.hpp"
#include "explore/search/search.hpp"

namespace cbp::explore {
namespace {

// For the second search, which only looks for code that the first left out.
constexpr std::uint64_t most_moves_for_coverage = 100'000;

bool is_listed(const program::Probe& probe) {
    using Kind = program::Probe::Kind;
    return probe.kind != Kind::transition && probe.kind != Kind::reaction && probe.kind != Kind::branch;
}

// Nothing is searched beyond an error or a failed expectation, so what lies behind one may well be within reach.
bool cuts_a_path_short(const Lead& lead) { return lead.breach.has_value(); }

// What has no bearing on the verdict was left out, so the search may have passed it by. This looks for what is missing,
// and gives whether the rest is out of reach.
bool search_for_missing(const Game& game, const Relevance& before, const Report& report, Options options,
                        std::vector<std::uint64_t>& coverage) {
    std::vector<bool> wanted(coverage.size());
    for (std::size_t probe = 0; probe < wanted.size(); ++probe)
        wanted[probe] = coverage[probe] == 0 && is_listed(game.program.probes[probe]);
    const Relevance relevance(game, wanted);
    if (relevance.needs == before.needs) return true;

    options.most_moves = most_moves_for_coverage;
    options.goes_on = true;
    Player player(game, relevance, report.seed, options.tuning);
    Search search(player, options, wanted);
    const Ending ending = search.run();
    for (std::size_t probe = 0; probe < coverage.size(); ++probe) coverage[probe] += player.coverage()[probe];
    return ending == Ending::exhausted && std::ranges::none_of(search.leads(), cuts_a_path_short);
}

void add_coverage(const Game& game, const std::vector<std::uint64_t>& coverage, Report& report) {
    for (std::size_t probe = 0; probe < coverage.size(); ++probe) {
        const program::Probe& one = game.program.probes[probe];
        if (is_listed(one)) (coverage[probe] == 0 ? report.unreached : report.reached).push_back(one);
    }
    std::ranges::sort(report.unreached, {},
                      [](const program::Probe& probe) { return std::tie(probe.span, probe.name); });
}

}  // namespace

Report explore(std::shared_ptr<const engine::Compiled> scenario, const Options& options) {
    const Game game(*scenario);
    const Relevance relevance(game, std::vector<bool>(game.program.probes.size()));
    Report report{.scenario = std::move(scenario), .seed = options.seed.value_or(game.program.seed)};
    Player player(game, relevance, report.seed, options.tuning);

    std::vector<Lead> leads;
    {
        Search search(player, options);
        report.ending = search.run();
        report.work = search.progress();
        report.filled_memory = search.ran_out_of_memory();
        leads = search.leads();
    }
    report.had_moves = player.has_met_a_move();
    std::vector<std::uint64_t> coverage = player.coverage();
    if (report.ending == Ending::exhausted) {
        report.unreached_is_proven = search_for_missing(game, relevance, report, options, coverage) &&
                                     std::ranges::none_of(leads, cuts_a_path_short);
    }
    add_coverage(game, coverage, report);

    for (Lead& lead : leads) {
        if (std::optional<Fault> fault = reproduce(player, std::move(lead), options))
            report.faults.push_back(std::move(*fault));
        else
            ++report.unconfirmed;
    }
    std::ranges::sort(report.faults, {}, [](const Fault& fault) {
        return std::tuple(fault.steps.size(), fault.kind, fault.diagnostic.span, fault.reproduction);
    });
    return report;
}

}  // namespace cbp::explore
