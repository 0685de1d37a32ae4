#include "support/generator/code_writer.hpp"

#include <algorithm>
#include <stdexcept>

namespace cbp::testing {

std::string CodeWriter::expand(std::string_view pattern, const Scope& scope, int depth) {
    std::string code;
    for (auto start = pattern.find('$'); start != pattern.npos; start = pattern.find('$')) {
        const auto end = std::min(pattern.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", start + 1), pattern.size());
        code += pattern.substr(0, start);
        code += expand_symbol(std::string{pattern.substr(start + 1, end - start - 1)}, scope, depth);
        pattern.remove_prefix(end);
    }
    return code += pattern;
}

std::string CodeWriter::expand_symbol(const std::string& symbol, const Scope& scope, int depth) {
    if (symbol == "digit") return std::to_string(dice_.between(1, 9));
    if (symbol == "local") return scope.locals.empty() ? "gain" : dice_.one_of(scope.locals);
    if (symbol == "kind") return dice_.percent(25) ? dice_.one_of({"actor", "mob"}) : dice_.one_of(kinds_).name;
    if (symbol == "rare_kind") return kinds_.back().name;
    if (symbol == "own_kind") return scope.own_kind->name;
    if (symbol == "own_state") return dice_.one_of(scope.own_kind->states);
    if (symbol == "pure_number") return expand("$number_leaf", scope.without(can::draw));
    if (symbol == "kind_near_and_in_state") {
        const Kind& kind = dice_.one_of(kinds_);
        return expand(kind.name + " within $radius where in_state(it, " + dice_.one_of(kind.states) + ")", scope);
    }
    const bool recurs = symbol == "number" || symbol == "bool" || symbol == "vec";
    if (recurs && depth == 0) return apply_rule(symbol + "_leaf", scope, 0);
    return apply_rule(symbol, scope, recurs ? depth - 1 : depth);
}

std::string CodeWriter::apply_rule(const std::string& symbol, const Scope& scope, int depth) {
    std::vector<std::string_view> patterns;
    for (const Rule& rule : grammar()) {
        if (rule.symbol == symbol && scope.allows(rule.needs))
            patterns.insert(patterns.end(), rule.weight, rule.pattern);
    }
    if (patterns.empty()) throw std::logic_error{"no rule applies to $" + symbol};
    return expand(dice_.one_of(patterns), scope, depth);
}

Yaml CodeWriter::block(Scope scope, int depth) {
    Yaml statements;
    if (dice_.percent(15)) {
        const std::string local = "local" + std::to_string(++locals_named_);
        statements.add(expand("let " + local + " = $bounded", scope));
        scope.locals.push_back(local);
    }
    for (int left = dice_.between(1, 3); left > 0; --left) {
        if (depth > 0 && dice_.percent(20)) {
            statements.add(compound_statement(scope, depth - 1));
        } else if (dice_.percent(25)) {
            statements.add(guarded_statement(scope));
        } else {
            statements.add(expand("$statement", scope));
        }
    }
    return statements;
}

Yaml CodeWriter::compound_statement(const Scope& scope, int depth) {
    if (scope.allows(can::repeat) && dice_.percent(15)) {
        Scope body = scope.without(can::repeat);
        body.locals.emplace_back("i");
        return Yaml::map({{"repeat", dice_.one_of({"2", "index % 4"})}, {"do", block(body, depth)}});
    }
    if (dice_.percent(20)) {
        const bool on_row = dice_.percent(60);
        return Yaml::map({{"match", on_row ? "mood" : "tick % 3"},
                          {"cases", Yaml::map({{on_row ? "wary" : "0", block(scope, 0)},
                                               {on_row ? "angry" : "2", expand("$statement", scope)}})},
                          {"else", expand("$statement", scope)}});
    }
    Yaml branch = Yaml::map({{"if", expand("$bool", scope)}, {"then", block(scope, depth)}});
    if (dice_.percent(40)) branch.set("else", block(scope, depth));
    return branch;
}

Yaml CodeWriter::guarded_statement(const Scope& scope) {
    const auto guarded = [&](const char* condition, std::initializer_list<const char*> patterns) {
        Yaml branch = Yaml::map({{"if", expand(condition, scope)}});
        Yaml statements;
        for (const char* pattern : patterns) statements.add(expand(pattern, scope));
        return branch.set("then", statements);
    };
    if (scope.allows(can::spawn_and_die) && dice_.percent(35)) {
        if (dice_.percent(60)) return guarded("eggs > 0 and chance($probability)", {"eggs -= 1", "$spawn"});
        if (dice_.percent(60)) return guarded("chance(0.01)", {"destroy"});
        return guarded("exists(foe) and is(foe, mob) and chance(0.02)", {"destroy foe"});
    }
    if (scope.allows(can::use_shield) && dice_.percent(20)) {
        return guarded("has(Shield)", {"push Shield.absorb($bounded)"});
    }
    return guarded("chance(0.0$digit)", {"$occasional"});
}

}  // namespace cbp::testing
