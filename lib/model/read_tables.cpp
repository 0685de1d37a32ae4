// Tables, and arguments, whose types they can be.
#include <algorithm>
#include <array>

#include "model/loader.hpp"

namespace cbp::model {
namespace {

constexpr std::array<std::string_view, 5> basic_types{"number", "bool", "text", "vec", "entity"};

bool is_basic_type(std::string_view name) { return std::ranges::find(basic_types, name) != basic_types.end(); }

// The first row decides what the columns are.
void read_cells(Loader& loader, const YamlNode* node, Table& table, NameTable& columns) {
    Table::Row& row = table.rows.back();
    row.cells.resize(table.columns.size());
    for (const auto& [key, value] : loader.entries(node, "a map of cells")) {
        if (table.rows.size() > 1) {
            const int column = columns.resolve({key->text(), key->span}, loader);
            if (column >= 0) row.cells[column] = loader.value(value);
        } else if (const Name column = loader.name(key, "a column"); columns.define(column, loader)) {
            table.columns.push_back(column);
            row.cells.push_back(loader.value(value));
        }
    }
    const auto missing = std::ranges::find(row.cells, ExprPtr());
    if (missing == row.cells.end()) return;
    loader.error(
        row.name.span,
        fmt::format("the row '{}' has no '{}'", row.name.text, table.columns[missing - row.cells.begin()].text),
        "every row needs the cells that the first one has");
    std::ranges::replace(row.cells, ExprPtr(), invalid_expression(row.name.span));
}

void read_table(Loader& loader, const Name& name, const YamlNode& node) {
    Table& table = loader.scenario.tables.emplace_back(Table{name});
    NameTable& rows = loader.table_rows.emplace_back("row");
    NameTable& columns = loader.table_columns.emplace_back("column");
    std::vector<YamlEntry> written = node.entries;
    if (!node.is_map()) {
        for (const YamlNode* item : loader.items(&node)) written.push_back({item, nullptr});
    }
    for (const auto& [key, cells] : written) {
        const Name row = loader.name(key, "a row");
        if (!loader.afford(table.columns.size(), key->span) || !rows.define(row, loader)) continue;
        table.rows.push_back({row});
        read_cells(loader, cells, table, columns);
    }
    if (written.empty()) {
        loader.error(name.span, fmt::format("the table '{}' has no rows", name.text), "list them, as in [low, high]");
    }
    if (table.rows.empty()) {
        rows.define(name, loader);
        table.rows.push_back({name});
    }
}

}  // namespace

void read_tables(Loader& loader) {
    for (const auto& [key, node] : loader.top_entries("tables")) {
        const Name name = loader.bare_name(key, "a table");
        if (is_basic_type(name.text)) {
            loader.error(name.span, fmt::format("'{}' is already a type", name.text), "choose another name");
        } else if (loader.tables.define(name, loader)) {
            read_table(loader, name, *node);
        }
    }
}

Argument checked_argument(Loader& loader, Name name, Name type) {
    if (!is_basic_type(type.text) && loader.tables.find(type.text) < 0) {
        if (type) {
            std::vector<std::string> types(basic_types.begin(), basic_types.end());
            if (loader.may_suggest())
                types.insert(types.end(), loader.tables.names().begin(), loader.tables.names().end());
            loader.error(type.span, fmt::format("unknown type '{}'", type.text), loader.suggest(type.text, types));
        }
        type.text = basic_types.front();
    }
    return {std::move(name), std::move(type)};
}

std::vector<Argument> read_arguments(Loader& loader, const YamlNode* node) {
    std::vector<Argument> arguments;
    for (const auto& [key, type] : loader.entries(node, "a map of arguments to their types")) {
        if (Name name = loader.bare_name(key, "an argument")) {
            arguments.push_back(checked_argument(loader, std::move(name), loader.name(type, "a type")));
        }
    }
    return arguments;
}

}  // namespace cbp::model
