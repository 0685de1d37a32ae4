// Visits every statement and expression of some code, and of the `define`s and actions that it uses.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "model/scenario.hpp"

namespace cbp::compile {

using Functions = std::unordered_map<std::string, const model::Function*>;

class Walker {
public:
    explicit Walker(const Functions& functions) : functions_(functions) {}

    std::function<void(const syntax::Statement&)> on_statement = [](const syntax::Statement&) {};
    std::function<void(const syntax::Expr&)> on_expression = [](const syntax::Expr&) {};

    void walk(const syntax::ExprPtr& expr);
    void walk(const syntax::Statement& statement);
    void walk(const model::Variable& variable);
    void walk(const model::Transition& transition);
    void walk(const model::State& state);
    void walk(const model::Edge& edge) { walk(edge.when); }
    void walk(const model::Line& line);
    void walk(const model::Dialogue& dialogue);
    // Without its machines and the code of its components' types.
    void walk(const model::Blueprint& blueprint);

    template <class Item>
    void walk(const std::vector<Item>& items) {
        for (const Item& item : items) walk(item);
    }
    template <class First, class Second, class... Rest>
    void walk(const First& first, const Second& second, const Rest&... rest) {
        walk(first);
        walk(second, rest...);
    }

private:
    void follow(const std::string& name);

    const Functions& functions_;
    std::unordered_set<const model::Function*> seen_;
    std::vector<const model::Function*> waiting_;
    bool following_ = false;
};

}  // namespace cbp::compile
