// What the scenario's code does anywhere, found by name before any of it is compiled. It errs toward "may".
#pragma once

#include <set>
#include <string>
#include <vector>

#include "compile/plan/walker.hpp"

namespace cbp::compile {

using Names = std::set<std::string, std::less<>>;

struct Survey {
    // In an open program, the outside may do anything.
    Survey(const model::Scenario& scenario, const Functions& functions, bool open);

    std::vector<const model::Blueprint*> blueprints;  // of every prefab and entity
    std::vector<const syntax::Statement*> additions;
    Names assigned;    // every name on the left of an `=`, in a statement or in a `spawn` or `add`
    Names mentioned;   // every name after a dot
    Names pushed;      // commands of components
    Names handled;     // commands of entities
    Names kinds;       // prefabs and tags
    Names spawned;     // prefabs
    Names positioned;  // prefabs that are spawned or placed at a position
    // The dialogues that are assigned to another entity's Speaker, with that entity's name as it was written.
    std::set<std::pair<std::string, std::string>> handed_dialogues;
    bool destroys = false;
    bool pauses = false;
    bool switches_scenes = false;
    bool delays = false;
    bool quits = false;
    bool impersonates = false;  // an input step has `as`, which needs an open program

private:
    void note(const syntax::Statement& statement);
    void walk_world_code(const model::Scenario& scenario, Walker& walker);
};

// The text that a setting or an assignment gives `dialogue`, or nothing.
std::string dialogue_named_by(const syntax::Expr& value);

}  // namespace cbp::compile
