// The man page and the shell's completion. Both are made from the commands' declarations, so neither can fall behind.
#include <fmt/format.h>

#include "commands.hpp"
#include "console.hpp"

namespace cbp::app {
namespace {

std::string roff(std::string_view text) {
    std::string escaped = "\\&";
    for (const char letter : text) {
        if (letter == '-') escaped += '\\';
        escaped += letter == '\\' ? std::string("\\e") : std::string(1, letter == '\n' ? ' ' : letter);
    }
    return escaped;
}

std::string man_page(const std::vector<CommandHelp>& commands) {
    std::string page = R"(.TH CBP\-SIM 1 "" "cbp-sim )" CBP_VERSION R"("
.SH NAME
cbp\-sim \- a headless, fixed\-timestep, deterministic simulator of game logic
.SH SYNOPSIS
.B cbp\-sim
.I command
.RI [ options ]
.SH DESCRIPTION
Plays the entities, state machines and dialogues of a YAML scenario tick by tick.
The same scenario and seed give the same trace on every machine.
Results go to standard output; diagnostics and the log go to standard error.
.SH COMMANDS
)";
    for (const auto& [name, summary, options] : commands) {
        page += fmt::format(".SS {}\n{}.\n", roff(name), roff(summary));
        for (const OptionHelp& option : options) {
            page +=
                fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(fmt::format("{}", fmt::join(option.names, ", "))),
                            roff(option.placeholder), roff(option.help));
        }
    }
    return page + R"(.SH EXIT STATUS
0 passed, 1 failed, 2 bad usage or input, 3 stopped on an error, 4 no verdict.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Switches colour off.
.TP
.B CBP_TOKEN
The token of \fBserve\fR.
.SH FILES
Under the prefix that it was installed to, \fIshare/doc/cbp\-sim\fR has the manual and
\fIshare/cbp\-sim/scenarios\fR has the gallery.
)";
}

// Whatever it does not complete, bash takes for a path.
std::string completion(const std::vector<CommandHelp>& commands) {
    std::string names;
    std::string cases;
    for (const CommandHelp& command : commands) {
        names += command.name + " ";
        std::string flags;
        for (const OptionHelp& option : command.options) {
            for (const std::string& name : option.names) flags += name + " ";
        }
        cases += fmt::format("            {}) words='{}' ;;\n", command.name, flags);
    }
    return fmt::format(R"bash(_cbp_sim() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} words=
    if ((COMP_CWORD == 1)); then
        words='{}--help --version'
    elif [[ $word == -* ]]; then
        case ${{COMP_WORDS[1]}} in
{}        esac
    fi
    COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _cbp_sim cbp-sim
)bash",
                       names, cases);
}

}  // namespace

void add_manual(CommandLine& line) {
    line.add("manual", "Print the man page", [&line] { return print(man_page(line.help())), Status::passed; });
    line.add("completion", "Print the completion script for bash",
             [&line] { return print(completion(line.help())), Status::passed; });
}

}  // namespace cbp::app
