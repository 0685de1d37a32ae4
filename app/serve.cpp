#include <fmt/format.h>

#include <csignal>
#include <cstdlib>

#include "commands.hpp"
#include "console.hpp"
#include "server/server.hpp"
#include "view/live.hpp"

namespace cbp::app {
namespace {

struct ServeArguments {
    server::Options options;
    std::optional<std::uint64_t> port, body, simulations, entities, events, budget;
};

server::Options options_of(const ServeArguments& arguments) {
    server::Options options = arguments.options;
    if (const char* token = std::getenv("CBP_TOKEN"); token != nullptr && options.token.empty()) options.token = token;
    options.port = static_cast<std::uint16_t>(arguments.port.value_or(options.port));
    options.most_body_bytes = arguments.body.value_or(options.most_body_bytes);
    options.most_simulations = arguments.simulations.value_or(options.most_simulations);
    options.most_entities = arguments.entities.value_or(options.most_entities);
    options.retained_events = arguments.events.value_or(options.retained_events);
    if (arguments.budget) options.budget = std::chrono::milliseconds(*arguments.budget);
    options.pages.push_back({"/", "text/html; charset=utf-8", view::live_page()});
    return options;
}

Status serve(const ServeArguments& arguments) {
    // Blocked before any thread starts, so that they come only to the wait below.
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, nullptr);
    // Whoever reads the log may go away.
    std::signal(SIGPIPE, SIG_IGN);
    try {
        const server::Server server(options_of(arguments));
        print(fmt::format("listening on {}\n", server.url()));
        int signal = 0;
        sigwait(&endings, &signal);
        // A second one does not wait for the requests under way.
        pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);
    } catch (const server::StartError& error) {
        throw UsageError(error.what());
    }
    return Status::passed;
}

}  // namespace

void add_serve(CommandLine& line) {
    const auto arguments = std::make_shared<ServeArguments>();
    server::Options& options = arguments->options;
    Command command = line.add("serve", "Serve simulations over HTTP; the routes are in /openapi.json",
                               [arguments] { return serve(*arguments); });
    command.count("--port", arguments->port, 0, 65535, fmt::format("Default {}; 0 takes any free port", options.port));
    command.text("--host", "ADDRESS", options.host, "Default 127.0.0.1; any that is not loopback needs a token");
    command.text("--root", "DIR", options.root, "The only folder that files are read from (default: none)");
    command.text("--token", "SECRET", options.token,
                 "What clients must send (default: $CBP_TOKEN, which ps does not show)");
    command.texts("--allow-host", "NAME", options.names, "Another name that clients reach it by (repeatable)");

    const auto limit = [&](const std::string& name, std::optional<std::uint64_t>& value, std::uint64_t most,
                           std::string_view what, auto by_default) {
        command.count(name, value, 1, most, fmt::format("{} (default {})", what, by_default)).group("Limits");
    };
    limit("--max-body", arguments->body, 1U << 30, "Bytes of a request's body", options.most_body_bytes);
    limit("--max-simulations", arguments->simulations, 1'000'000, "Simulations at one time", options.most_simulations);
    limit("--max-entities", arguments->entities, 5'000'000, "Entities of a simulation", options.most_entities);
    limit("--max-events", arguments->events, 100'000'000, "Events that a simulation retains", options.retained_events);
    limit("--budget", arguments->budget, 3'600'000, "Milliseconds of work for a request, or a tick",
          options.budget.count());
}

}  // namespace cbp::app
