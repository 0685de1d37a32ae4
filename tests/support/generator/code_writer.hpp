// Writes random, well-typed expressions and blocks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/generator/dice.hpp"
#include "support/generator/grammar.hpp"
#include "support/generator/yaml.hpp"

namespace cbp::testing {

// A prefab that code can name.
struct Kind {
    std::string name;
    std::vector<std::string> states;
};

// The place where code stands.
struct Scope {
    Abilities abilities = 0;
    const Kind* own_kind = nullptr;
    std::vector<std::string> locals;  // numbers

    bool allows(Abilities needs) const { return (abilities & needs) == needs; }
    Scope with(Abilities more) const { return {abilities | more, own_kind, locals}; }
    Scope without(Abilities fewer) const { return {abilities & ~fewer, own_kind, locals}; }
};

class CodeWriter {
public:
    // The last of `kinds` must have few entities.
    CodeWriter(Dice& dice, const std::vector<Kind>& kinds) : dice_{dice}, kinds_{kinds} {}

    // The pattern with each `$symbol` replaced by random code, nested about `depth` deep.
    std::string expand(std::string_view pattern, const Scope& scope, int depth = 2);

    // Statements for an entity, nested at most `depth` deep.
    Yaml block(Scope scope, int depth = 2);

private:
    std::string expand_symbol(const std::string& symbol, const Scope& scope, int depth);
    std::string apply_rule(const std::string& symbol, const Scope& scope, int depth);
    Yaml compound_statement(const Scope& scope, int depth);
    Yaml guarded_statement(const Scope& scope);

    Dice& dice_;
    const std::vector<Kind>& kinds_;
    int locals_named_ = 0;
};

}  // namespace cbp::testing
