// A snapshot with a good checksum may still hold a state that no run can come to.
#include <gmock/gmock.h>

#include "engine/run.hpp"
#include "sim/dialogue.hpp"
#include "store/bytes.hpp"

namespace cbp::engine {
namespace {

TEST(Soundness, AFreeTalkerIsAtNoBeat) {
    const auto file = ScenarioFile::open("test.yaml", R"yaml(
dialogues: {greeting: {nodes: {hello: {say: Hello.}}}}
entities:
  hero: {components: {DialogueController: {}}}
  sage: {components: {Speaker: {dialogue: greeting}}}
)yaml");
    const auto compiled = file.value->compile(nullptr, {}).value;
    const auto resume_at = [&](double beat) {
        engine::Run run(compiled, {});
        const auto [hero, part] = sim::player_of(run.context(), 0);
        run.context().state.set(hero, part->beat, program::to_word(beat));
        engine::Run(compiled, {}, run.save()).advance_to(1);
    };
    EXPECT_NO_THROW(resume_at(0));
    for (const double beat : {1.0, -1.0, 1e300}) EXPECT_THROW(resume_at(beat), store::SnapshotError) << beat;
}

}  // namespace
}  // namespace cbp::engine
