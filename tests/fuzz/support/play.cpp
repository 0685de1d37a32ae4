#include "fuzz/support/play.hpp"

#include <fmt/format.h>

#include "fuzz/support/target.hpp"

namespace cbp::fuzz {
namespace {

constexpr std::uint64_t ticks_on_each_side = 24;  // of the snapshot
constexpr std::size_t most_trace_bytes = 200'000;
constexpr std::size_t most_long_spells = 4;
// Checking compiles each test.
constexpr std::size_t most_checked_tests = 2;

using Program = std::shared_ptr<const engine::Compiled>;

std::optional<std::string> play_through(const Program& program) {
    Watcher watcher;
    engine::Run run(program, watcher.options());
    if (!watcher.advance(run, 2 * ticks_on_each_side)) return std::nullopt;
    return watcher.account_of(run);
}

std::optional<std::string> play_with_snapshot(const Program& program) {
    Watcher watcher;
    engine::Run first(program, watcher.options());
    if (!watcher.advance(first, ticks_on_each_side)) return std::nullopt;
    if (first.is_over()) return watcher.account_of(first);
    engine::Run second(program, watcher.options(), first.save());
    if (!watcher.advance(second, ticks_on_each_side)) return std::nullopt;
    return watcher.account_of(second);
}

}  // namespace

void load_and_play(const std::string& path, const Files& files) {
    const auto read = [&](const std::string& wanted) -> std::variant<std::string, LoadError> {
        const auto found = files.find(wanted);
        if (found == files.end()) return LoadError{"there is no such file"};
        return std::string(found->second);
    };
    const auto file = engine::ScenarioFile::open(path, {}, read);
    if (!file.value) return require(!file.render().empty(), "a file that does not open has an error");
    const std::vector<model::Test>& tests = file.value->tests();
    if (tests.size() <= most_checked_tests) file.value->check().render(Severity::warning);

    const model::Test* test = tests.empty() ? nullptr : &tests[files.at(path).size() % tests.size()];
    const auto optimised = file.value->compile(test, {});
    if (!optimised.value) return require(!optimised.render().empty(), "a file that does not compile has an error");
    const auto plain = file.value->compile(test, {}, {.passes = compile::Passes::none()});
    require(plain.value != nullptr, "what compiles does so without the passes too: " + plain.render());

    const std::optional<std::string> one = play_through(optimised.value);
    const std::optional<std::string> other = one ? play_with_snapshot(plain.value) : std::nullopt;
    if (other) require_same(*one, *other, "neither the passes nor a snapshot change a run");
}

Watcher::Watcher() { most_entities = 300; }

bool Watcher::advance(engine::Run& run, std::uint64_t ticks) {
    for (; ticks > 0 && !run.is_over() && !is_spent(); --ticks) run.advance_to(run.tick() + 1);
    return !is_spent();
}

std::string Watcher::account_of(engine::Run& run) {
    std::string ending;
    if (!run.outcome().fault) ending = fmt::format("{:016x}\n", run.hash());
    const sim::Outcome& outcome = run.is_over() ? run.finish() : run.outcome();
    const engine::Compiled& compiled = run.compiled();
    if (outcome.fault) ending += render(engine::diagnostic_of(*outcome.fault), compiled.sources);
    for (const sim::Failure& failure : outcome.failures)
        ending += render(engine::diagnostic_of(failure, compiled.program), compiled.sources);
    return trace_ + ending;
}

void Watcher::take(const trace::Event& event) {
    if (!is_spent()) trace_ += fmt::format("{} {}\n", event.tick, event.line);
}

bool Watcher::is_out_of_time() {
    ++long_spells_;
    return is_spent();
}

bool Watcher::is_spent() const { return trace_.size() > most_trace_bytes || long_spells_ > most_long_spells; }

}  // namespace cbp::fuzz
