// A node's body, line by line, before anything is nested.
#pragma once

#include "yarn/cursor.hpp"

namespace cbp::yarn {

struct Item {
    enum class Kind {
        blank,
        comment,  // or a declaration, which has gone to the script
        statement,
        option,
        group_line,
        open_if,
        else_if,
        otherwise,
        end_if,
        open_once,
        end_once,
        open_enum,
        enum_case,
        end_enum,
    };

    Kind kind = Kind::blank;
    Span span;
    std::size_t indent = 0;
    Statement statement;  // also the name and the raw value of an enum or a case
    Branch branch;        // of an option, a group's line or a clause
    bool has_value = false;
};

// Appends at least one item. Throws a Mistake.
void read_items(Cursor& line, std::vector<Item>& items, Script& script);
// What follows `when:`.
Condition read_when(Cursor& line);
// What follows `title:`, `<<jump` or `<<detour`.
Name read_node_name(Cursor& line);

}  // namespace cbp::yarn
