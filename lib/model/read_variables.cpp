// Vars, fields and world variables, with one value or one for each row of a table.
#include <algorithm>

#include "model/loader.hpp"
#include "model/places.hpp"

namespace cbp::model {
namespace {

// `{per: TABLE, value: V, ROW: V}`. Over another such variable, rows alone change just those rows.
void read_row_values(Loader& loader, const YamlNode& node, const Variable* base, Variable& variable) {
    const Fields fields(&node, keys::per);
    const Name per = fields["per"] != nullptr ? loader.name(fields["per"], "a table") : base->per;
    const int table = loader.tables.resolve(per, loader);
    if (table < 0 || !loader.afford(loader.table_rows[table].names().size(), node.span)) return;
    const NameTable& rows = loader.table_rows[table];

    std::vector<ExprPtr> values(rows.names().size(), loader.value(fields["value"]));
    if (fields["value"] == nullptr && base != nullptr && base->per.text == per.text) values = base->row_values;
    for (const auto& [key, value] : node.entries) {
        if (keys::per.find(key->text()) != nullptr) continue;
        if (const int row = rows.resolve({key->text(), key->span}, loader); row >= 0) values[row] = loader.value(value);
    }
    if (const auto missing = std::ranges::find(values, ExprPtr()); missing != values.end()) {
        loader.error(node.span,
                     fmt::format("there is no value for the row '{}'", rows.names()[missing - values.begin()]),
                     "add 'value:' for the rows that are not named");
        std::ranges::replace(values, ExprPtr(), invalid_expression(node.span));
    }
    variable.per = per;
    variable.value = values.front();
    variable.row_values = std::move(values);
}

}  // namespace

Variable read_variable(Loader& loader, Name name, const YamlNode& node, const Variable* base) {
    Variable variable{std::move(name)};
    if (node.find("per") != nullptr || (node.is_map() && base != nullptr && base->per)) {
        read_row_values(loader, node, base, variable);
        if (!variable.value) variable.value = invalid_expression(node.span);
    } else {
        variable.value = loader.value(&node);
    }
    return variable;
}

void merge_variables(Loader& loader, const YamlNode* node, std::string_view what, std::vector<Variable>& variables) {
    const std::span<const YamlEntry> written = loader.entries(node, "a map of names to values");
    if (written.empty()) return;
    VariablePlaces places(variables);
    for (const auto& [key, value] : written) {
        if (const Name name = loader.bare_name(key, what))
            places.put(read_variable(loader, name, *value, places.find(name.text)));
    }
}

}  // namespace cbp::model
