// A game that ships its logic as a scenario: game_loop harbour.yaml
#include <cbp/cbp.hpp>
#include <iostream>

namespace {

// A native component: its code is C++, and the scenario reads its fields and pushes its commands.
struct Engine {
    double fuel = 100;
    double throttle = 0;
};

void drive(Engine& engine, const cbp::Call& call) {
    if (engine.fuel < 1 || engine.throttle == 0) return;
    cbp::Simulation& game = call.simulation;
    engine.fuel -= 1;
    game.set(call.entity, "position.x", game.get(call.entity, "position.x").as<double>() + engine.throttle / 8);
}

cbp::Host make_host() {
    cbp::Host host;
    host.function("depth", [](cbp::Vec at) { return 10 - at[0] / 2; });
    const auto horn = [](const cbp::Call& call) { std::cout << call.simulation.name(call.entity) << " toots\n"; };
    host.reactions.push_back({"horn", horn});
    const auto ahead = [](Engine& engine, const cbp::Call& call) { engine.throttle = call.arguments[0].as<double>(); };
    host.components.push_back(cbp::Native<Engine>("Engine")
                                  .field("fuel", &Engine::fuel)
                                  .field("throttle", &Engine::throttle)
                                  .command("ahead", {cbp::Type::number}, ahead)
                                  .update(drive));
    return host;
}

void play(const char* path) {
    cbp::LoadOptions options;
    options.host = make_host();
    cbp::Simulation game(cbp::Scenario(path, options));
    const cbp::Entity ferry = game.entity("ferry");

    std::uint64_t seen = 0;
    while (game.status() == cbp::Status::running) {
        if (game.tick() == 5) game.press("enter");
        game.step();
        for (const cbp::Event& event : game.events(seen)) {
            if (event.kind == "state") std::cout << event.line() << '\n';
        }
        seen = game.last_event();
    }
    if (const auto fault = game.fault()) throw std::runtime_error(fault->text);
    std::cout << "at " << game.get(ferry, "position.x").as<double>() << " with "
              << game.get(ferry, "Engine.fuel").as<double>() << " fuel\n";
}

}  // namespace

int main(int argc, char** argv) {
    try {
        play(argc > 1 ? argv[1] : "harbour.yaml");
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
