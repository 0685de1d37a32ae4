// "Sound" rests on two claims, which are put to the test here on random scenarios: skipping idle ticks changes nothing
// that matters, and worlds with one fingerprint have one future.
#include <gtest/gtest.h>

#include <unordered_map>

#include "base/random.hpp"
#include "explore/play/player.hpp"
#include "quiet_scenarios.hpp"
#include "support/scenario_generator.hpp"

namespace cbp::explore {
namespace {

constexpr std::uint64_t busy_scenarios = 6;
constexpr std::uint64_t quiet_scenarios = 30;
constexpr int walks_each = 3;
constexpr int moves_each = 15;

// Crowds take long, and never fall idle.
std::string with_few_entities(std::string text) {
    constexpr std::string_view key = "count: \"";
    for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key, at)) {
        at += key.size();
        text.replace(at, text.find('"', at) - at, "1");
    }
    return text;
}

struct Tally {
    std::uint64_t skipping = 0;  // heartbeats, with and without skipping
    std::uint64_t plain = 0;
    std::uint64_t merges = 0;
};

// Makes the same random moves in a world that is forked and skips ticks, and in one that is simply played.
void compare_players(const std::string& text, std::uint64_t seed, Tally& tally) {
    SCOPED_TRACE(text);
    const auto file = engine::ScenarioFile::open("generated.yaml", text);
    ASSERT_TRUE(file.value) << file.render();
    const auto compiled = file.value->compile(nullptr, {});
    ASSERT_TRUE(compiled.value) << compiled.render();
    const Game game(*compiled.value);
    // Every other scenario wants all its probes, so that its machines are not left out.
    const Relevance relevance(game, std::vector<bool>(game.program.probes.size(), seed % 2 == 0));
    Player quick(game, relevance, seed, {});
    Player plain(game, relevance, seed, {});
    plain.skips = false;
    quick.heartbeat = [&] { ++tally.skipping; };
    plain.heartbeat = [&] { ++tally.plain; };

    std::unordered_map<Fingerprint, std::vector<Word>, Fingerprint::Hash> futures;
    std::uint64_t dice = seed << 32;
    for (int walk = 0; walk < walks_each; ++walk) {
        quick.begin();
        plain.begin();
        for (int made = 0; made < moves_each && !plain.is_over(); ++made) {
            ASSERT_EQ(quick.moves().size(), plain.moves().size());
            const std::string saved = quick.save();
            quick.play(quick.moves().back());
            quick.load(saved);

            const std::size_t place = random::mix(++dice) % plain.moves().size();
            std::vector<Word> question = plain.essence();
            question.push_back(place);
            quick.play(quick.moves()[place]);
            plain.play(plain.moves()[place]);
            ASSERT_EQ(quick.essence(), plain.essence()) << "skipping changed tick " << plain.tick();
            const auto [future, is_new] = futures.try_emplace(Fingerprint::of(question), plain.essence());
            ASSERT_EQ(future->second, plain.essence()) << "merged worlds differ on tick " << plain.tick();
            if (!is_new) ++tally.merges;
        }
    }
}

TEST(Exactness, OfQuietScenarios) {
    Tally tally;
    for (std::uint64_t seed = 0; seed < quiet_scenarios; ++seed)
        compare_players(QuietScenario(seed).text(), seed, tally);
    EXPECT_LT(tally.skipping, tally.plain);
    EXPECT_GT(tally.merges, quiet_scenarios);
}

TEST(Exactness, OfBusyScenarios) {
    const std::string moves = "\nexplore: {moves: [talk, choose, {wait: 3 ticks}, {press: space}]}\n";
    Tally tally;
    for (std::uint64_t seed = 0; seed < busy_scenarios; ++seed)
        compare_players(with_few_entities(testing::generate_scenario(seed)) + moves, seed, tally);
}

}  // namespace
}  // namespace cbp::explore
