// The fields of one shape, by every name that code has for them.
#pragma once

#include <map>

#include "api/values.hpp"
#include "compile/compile.hpp"

namespace cbp::api {

struct Field {
    std::string name;  // `hp`, `Health.hp`, `bag[potion]`
    std::string code;  // as the entity's own code would assign it
    program::Type type;
    program::Guard guard;
    std::array<Id, 3> columns{};
    bool read_only = false;
    bool is_axis = false;
    bool names_dialogue = false;
};

class Fields {
public:
    Fields(const compile::Compilation& opened, Id table);

    const std::vector<Field>& all() const { return all_; }
    // Places in all(). A component's type means the first of that type that is present, so there may be several.
    std::span<const Id> named(std::string_view name) const;
    // Null if the row does not have it now.
    const Field* find(std::string_view name, const store::Table& table, Id row) const;
    std::vector<std::string> names() const;

private:
    void add(const Field& field, const std::vector<std::string>& names);

    std::vector<Field> all_;
    std::map<std::string, std::vector<Id>, std::less<>> by_name_;
};

Value read(const store::State& state, const Field& field, store::Handle entity);
void write(store::State& state, const Field& field, store::Handle entity, const Words& words);

}  // namespace cbp::api
