// What a script remembers besides its variables: what was said once, seen and visited. It is kept in hidden `world`
// variables, so every speaker of the script shares it.
#pragma once

#include <map>
#include <set>
#include <string>

#include "model/scenario.hpp"
#include "yarn/code.hpp"
#include "yarn/titles.hpp"

namespace cbp::yarn {

class Memory {
public:
    // `number` tells the scenario's scripts apart.
    Memory(const Script& script, std::size_t number, std::vector<model::Variable>& world);

    // Unless the world has it already.
    void declare(const Name& name, ExprPtr value);
    // These give the names of variables, which they declare.
    std::string once(const Condition& condition);
    std::string new_views(Span span);

    // By the name of a node or a group. Null if it is not counted.
    ExprPtr visits(const Code& code, const std::string& node);
    // Adds the statement that counts a visit, if anything asks.
    void count_visit(const Code& code, const std::string& node, syntax::Block& block);
    const std::map<std::string, double>& counted() const { return most_visits_; }

private:
    void note_questions(const Expr& expr, const Expr* parent);
    std::string hidden(const std::string& what, const ExprPtr& value);

    std::size_t number_;
    std::vector<model::Variable>& world_;
    std::set<std::string> declared_;
    std::map<const Condition*, std::string> once_;
    std::size_t views_ = 0;
    // Counting stops where the script can no longer tell the difference, so that `explore` meets the same state again.
    std::map<std::string, double> most_visits_;
    std::map<std::string, double> asked_;
    double asked_of_any_ = 0;
};

}  // namespace cbp::yarn
