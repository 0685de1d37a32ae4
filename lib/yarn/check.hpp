// The rules that a script must keep. Each of these reports what it finds, and is false after an error.
#pragma once

#include "base/diagnostics.hpp"
#include "model/scenario.hpp"
#include "yarn/ast.hpp"

namespace cbp::yarn {

// Titles, line ids, shadow lines and enums. Gives each case its raw value, and each node of a group a subtitle.
bool check_names(Script& script, const Sources& sources, Diagnostics& diagnostics);

// Gives each expression its type, and declares the variables that are only used. The scenario's functions and `world`
// variables are the game's.
bool check_types(Script& script, const model::Scenario& scenario, Diagnostics& diagnostics);

// Counts the errors that are reported through it.
struct Report {
    Diagnostics& diagnostics;
    bool sound = true;

    void error(Span span, std::string message, std::string hint = {}, std::vector<Note> notes = {}) {
        diagnostics.add({Severity::error, span, std::move(message), std::move(hint), std::move(notes)});
        sound = false;
    }
    void repeated(Span span, std::string message, Span first, std::string hint = {}) {
        error(span, std::move(message), std::move(hint), {{first, "the first is here"}});
    }
};

// As a literal, if it is one or is a negative number.
std::optional<Expr> as_literal(const Expr& expr);

}  // namespace cbp::yarn
