#include <gmock/gmock.h>

#include "base/limits.hpp"
#include "engine/run.hpp"

namespace cbp::engine {
namespace {

// Making so many would take minutes, so the run is told that it has.
TEST(Limit, entities_made) {
    const auto file = ScenarioFile::open("test.yaml", "{prefabs: {ant: {}}, scenes: {nest: {update: spawn ant}}}");
    const auto compiled = file.value->compile(nullptr, {}).value;
    engine::Run run(compiled, {});
    run.context().set(0, compiled->program.world.next_serial, limits::entities_made - 1);
    run.advance_to(1);
    EXPECT_FALSE(run.outcome().fault);
    run.advance_to(2);
    EXPECT_THAT(run.outcome().fault.value_or(sim::Fault{}).message, ::testing::HasSubstr("limit of 4000000000"));
}

}  // namespace
}  // namespace cbp::engine
