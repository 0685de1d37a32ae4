#include "command_line.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <filesystem>
#include <sstream>

#include "base/diagnostics.hpp"
#include "console.hpp"

namespace cbp::app {
namespace {

// CLI11 would read `010` as octal, and wrap `-1` around.
template <class Number>
Option add_number(CLI::App& app, const std::string& name, std::optional<Number>& value, Number least, Number most,
                  const std::string& help) {
    const auto parse = [&value, name, least, most](const std::string& text) {
        Number number{};
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (error != std::errc{} || end != text.data() + text.size() || !(number >= least && number <= most)) {
            throw CLI::ValidationError(name, fmt::format("'{}' is not a {}number from {} to {}", text,
                                                         std::is_integral_v<Number> ? "whole " : "", least, most));
        }
        value = number;
    };
    return Option(app.add_option_function<std::string>(name, parse, help));
}

}  // namespace

Option& Option::required() {
    option_->required();
    return *this;
}

Option& Option::one_of(const std::vector<std::string>& choices) {
    option_->check(CLI::IsMember(choices));
    return *this;
}

Option& Option::group(const std::string& heading) {
    option_->group(heading);
    return *this;
}

Option& Option::shown_as(const std::string& placeholder) {
    option_->type_name(placeholder);
    return *this;
}

Option Command::flag(const std::string& name, bool& value, const std::string& help) {
    return Option(app_->add_flag(name, value, help));
}

Option Command::text(const std::string& name, const std::string& placeholder, std::string& value,
                     const std::string& help) {
    return Option(app_->add_option(name, value, help)).shown_as(placeholder);
}

Option Command::output(const std::string& name, std::string& path, const std::string& help) {
    const auto objection = [](const std::string& given) {
        constexpr std::array of_sources{".yaml", ".yml", ".yarn", ".yarnproject", ".testplan", ".obj", ".gltf", ".glb"};
        const std::filesystem::path file(given);
        std::error_code ignored;
        const bool replaces =
            std::ranges::find(of_sources, file.extension()) != of_sources.end() && exists(file, ignored);
        return replaces ? fmt::format("that would replace {}, which is a scenario or a part of one", given) : "";
    };
    return Option(app_->add_option(name, path, help)->check(objection)).shown_as("PATH");
}

Option Command::texts(const std::string& name, const std::string& placeholder, std::vector<std::string>& values,
                      const std::string& help) {
    // Read one by one, so that CLI11 does not take a value in brackets for a list.
    CLI::Option* option =
        app_->add_option(name, [&values](const CLI::results_t& given) { return values = given, true; }, help);
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (!name.starts_with('-')) option->expected(1, -1)->allow_extra_args();
    return Option(option).shown_as(placeholder);
}

Option Command::count(const std::string& name, std::optional<std::uint64_t>& value, std::uint64_t least,
                      std::uint64_t most, const std::string& help) {
    return add_number(*app_, name, value, least, most, help).shown_as("N");
}

Option Command::number(const std::string& name, const std::string& placeholder, std::optional<double>& value,
                       double least, double most, const std::string& help) {
    return add_number(*app_, name, value, least, most, help).shown_as(placeholder);
}

CommandLine::CommandLine()
    : app_(
          std::make_unique<CLI::App>("A headless, fixed-timestep, deterministic simulator of game logic.", "cbp-sim")) {
    app_->set_version_flag("--version", "cbp-sim " CBP_VERSION);
    app_->require_subcommand(0, 1);
    app_->footer("Exit status: 0 passed, 1 failed, 2 bad usage or input, 3 stopped on an error, 4 no verdict.");
}

CommandLine::~CommandLine() = default;

Command CommandLine::add(const std::string& name, const std::string& summary, std::function<Status()> action) {
    CLI::App* command = app_->add_subcommand(name, summary);
    command->callback([this, action = std::move(action)] { chosen_ = action; });
    command->add_flag("-v,--verbose", verbose_, "Log what is going on");
    return Command(command);
}

std::vector<CommandHelp> CommandLine::help() const {
    std::vector<CommandHelp> commands;
    for (const CLI::App* command : app_->get_subcommands({})) {
        commands.push_back({command->get_name(), command->get_description()});
        for (const CLI::Option* option : command->get_options()) {
            OptionHelp help{
                {}, option->get_expected_min() == 0 ? "" : option->get_type_name(), option->get_description()};
            for (const std::string& name : option->get_snames()) help.names.push_back("-" + name);
            for (const std::string& name : option->get_lnames()) help.names.push_back("--" + name);
            commands.back().options.push_back(std::move(help));
        }
    }
    return commands;
}

Status CommandLine::run(int argc, char** argv) {
    try {
        app_->parse(argc, argv);
    } catch (const CLI::Success& shown) {
        std::ostringstream text;
        app_->exit(shown, text);
        print(text.str());
        return Status::passed;
    } catch (const CLI::ParseError& error) {
        if (!app_->get_subcommands().empty()) {
            throw UsageError(
                fmt::format("{}\nsee `cbp-sim {} --help`", error.what(), app_->get_subcommands().front()->get_name()));
        }
        std::vector<std::string> names;
        for (const CLI::App* command : app_->get_subcommands({})) names.push_back(command->get_name());
        std::string guess = did_you_mean(argv[1], names);
        if (std::error_code unreadable; guess.empty() && std::filesystem::is_regular_file(argv[1], unreadable))
            guess = "to run a file, write `cbp-sim run FILE`";
        throw UsageError(
            fmt::format("unknown command '{}'\n{}", argv[1], guess.empty() ? "see `cbp-sim --help`" : guess));
    }
    if (!chosen_) {
        print_error(app_->help());
        return Status::bad_input;
    }
    start_log(verbose_);
    return chosen_();
}

}  // namespace cbp::app
