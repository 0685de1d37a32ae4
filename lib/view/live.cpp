#include "view/live.hpp"

#include "api/session.hpp"
#include "view/assets.hpp"
#include "view/json.hpp"
#include "view/record/recording.hpp"
#include "view/scenario_json.hpp"

namespace cbp::view {

std::string live_page() { return make_page("run", "live", "null"); }

std::string live_moment(const Simulation& simulation, std::optional<std::uint64_t> after, const std::string& state,
                        const std::string& dialogue) {
    const api::Session& session = api::session_of(simulation);
    const engine::Compiled& compiled = *session.loaded->compiled;
    Recording recording({simulation.tick(), simulation.tick()});
    session.events.replay(after.value_or(0), recording);
    // A fault may leave entities half made.
    if (!simulation.fault()) recording.sample(session.state(), simulation.tick());
    recording.extend_to(simulation.tick());
    return json::object({{"title", json::text(title_of(compiled))},
                         {"state", state},
                         {"dialogue", dialogue},
                         {"recording", recording.json(&compiled.sources)},
                         {"scenario", after ? "null" : scenario_json(compiled, {})}});
}

}  // namespace cbp::view
