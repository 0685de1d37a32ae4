// How a command declares its arguments. CLI11 is slow to compile, so only command_line.cpp includes it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "verify/status.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace cbp::app {

using verify::Status;

// The command line makes no sense. It ends the program with Status::bad_input.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Option {
public:
    explicit Option(CLI::Option* option) : option_(option) {}

    Option& required();
    Option& one_of(const std::vector<std::string>& choices);
    Option& group(const std::string& heading);
    Option& shown_as(const std::string& placeholder);

private:
    CLI::Option* option_;
};

// A name without dashes is positional. The variables must outlive the command line.
class Command {
public:
    explicit Command(CLI::App* app) : app_(app) {}

    Option flag(const std::string& name, bool& value, const std::string& help);
    Option text(const std::string& name, const std::string& placeholder, std::string& value, const std::string& help);
    // The path of a file that is written and is no scenario. It may not replace one.
    Option output(const std::string& name, std::string& path, const std::string& help);
    // An option is repeated for each; a positional takes all that are left.
    Option texts(const std::string& name, const std::string& placeholder, std::vector<std::string>& values,
                 const std::string& help);
    Option count(const std::string& name, std::optional<std::uint64_t>& value, std::uint64_t least, std::uint64_t most,
                 const std::string& help);
    Option number(const std::string& name, const std::string& placeholder, std::optional<double>& value, double least,
                  double most, const std::string& help);

private:
    CLI::App* app_;
};

struct OptionHelp {
    std::vector<std::string> names;  // none for a positional
    std::string placeholder, help;
};

struct CommandHelp {
    std::string name, summary;
    std::vector<OptionHelp> options;
};

class CommandLine {
public:
    CommandLine();
    ~CommandLine();

    Command add(const std::string& name, const std::string& summary, std::function<Status()> action);
    // Parses, and runs the command that was named.
    Status run(int argc, char** argv);
    std::vector<CommandHelp> help() const;

private:
    std::unique_ptr<CLI::App> app_;
    std::function<Status()> chosen_;
    bool verbose_ = false;
};

}  // namespace cbp::app
