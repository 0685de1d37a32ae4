// One build of a scenario: the top-level keys of its files as one, what has been read so far, and the steps.
#pragma once

#include <vector>

#include "model/document.hpp"
#include "model/file_set.hpp"
#include "model/name_table.hpp"

namespace cbp::model {

class Loader : public Reader {
public:
    Loader(const FileSet& file_set, const YamlNode* test_node, Sources& sources, Diagnostics& diagnostics)
        : Reader(sources, diagnostics), files(file_set), test(test_node) {}

    // What a top-level key holds in all the files together, or in the test if that replaces it.
    std::vector<YamlEntry> top_entries(std::string_view key);
    std::vector<const YamlNode*> top_items(std::string_view key);
    std::vector<const YamlNode*> top_values(std::string_view key) const;
    // Whether it is in an included file, and the main file says `replay: true`.
    bool is_replaced(const YamlNode& node) const;
    // Reports the definitions of one thing, in the files' order, that the last cannot override.
    void check_overrides(const std::vector<YamlEntry>& definitions, std::string_view noun);

    const FileSet& files;
    const YamlNode* test;  // may be null
    const Importer* importer = nullptr;
    Scenario scenario;

    // Each is in step with its list in `scenario`.
    NameTable tables{"table"};
    NameTable components{"component"};
    NameTable machines{"machine"};
    NameTable dialogues{"dialogue"};
    NameTable prefabs{"prefab"};
    NameTable scenes{"scene"};
    std::vector<NameTable> table_rows, table_columns, component_fields;
    std::vector<Span> first_on;  // of each machine; nowhere if it takes no commands
};

// The steps, each of which needs only those before it.
void read_tables(Loader& loader);
void read_params(Loader& loader, const std::vector<Override>& overrides);
void read_world(Loader& loader);
void read_commands(Loader& loader);
void read_functions(Loader& loader);
void read_components(Loader& loader, const YamlNode& builtins);
void read_machines(Loader& loader);
void read_dialogues(Loader& loader);
void read_prefabs(Loader& loader);
void read_grids(Loader& loader);
void read_entities_and_scenes(Loader& loader);
void read_input(Loader& loader);
void read_expectations(Loader& loader);
void read_measures(Loader& loader);
void read_explore(Loader& loader);

// Parts that several steps read.
std::vector<Argument> read_arguments(Loader& loader, const YamlNode* node);
Argument checked_argument(Loader& loader, Name name, Name type);
// `base` is the variable that this one overrides, if any.
Variable read_variable(Loader& loader, Name name, const YamlNode& node, const Variable* base = nullptr);
// Adds to `variables`; an overridden one keeps its place.
void merge_variables(Loader& loader, const YamlNode* node, std::string_view what, std::vector<Variable>& variables);
// Merges an entity's or prefab's `components` and `at` into those that it inherits.
void merge_attachments(Loader& loader, const Fields& fields, std::vector<Attachment>& attachments);
Blueprint read_blueprint(Loader& loader, const Fields& fields, const Name& base);
// The commands of an `on`.
std::vector<Name> read_triggers(Loader& loader, const YamlNode* node);
// A pattern for trace lines.
Name read_pattern(Loader& loader, const YamlNode* node);

}  // namespace cbp::model
