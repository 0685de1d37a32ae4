#include "yarn/items.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "syntax/encoding.hpp"

namespace cbp::yarn {
namespace {

using Kind = Item::Kind;

constexpr std::size_t tab_width = 8;

void close_command(Cursor& line) { line.expect(">>", "a command ends with '>>', on the line where it began"); }

void read_hole(Cursor& line, Text& text) {
    line.advance(1);
    text.values.push_back(line.expression());
    line.expect("}");
    text.words += Text::hole;
}

char read_escape(Cursor& line) {
    constexpr std::string_view escapable = "\\<>{}#/:[]\"";
    const std::size_t from = line.place();
    line.advance(1);
    if (line.rest().empty() || escapable.find(line.rest().front()) == std::string_view::npos)
        throw Mistake{line.span_from(from), "this backslash escapes nothing", "for a backslash, write two"};
    const char escaped = line.rest().front();
    line.advance(1);
    if (escaped == '[') return Text::open_bracket;
    if (escaped == ']') return Text::close_bracket;
    return escaped == '"' ? Text::quote : escaped;
}

// Only a line has escapes, and can end in a comment, a tag or a condition.
Text read_text(Cursor& line, bool of_command) {
    const std::size_t from = line.skip_spaces();
    const auto ends = [&](std::string_view rest) {
        if (of_command) return rest.starts_with(">>");
        return rest.starts_with("//") || rest.starts_with("<<") || rest.starts_with('#');
    };
    Text text;
    while (!line.rest().empty() && !ends(line.rest())) {
        const char next = line.rest().front();
        if (next == '{') {
            read_hole(line, text);
        } else if (next == '\\' && !of_command) {
            text.words += read_escape(line);
        } else {
            text.words += next;
            line.advance(1);
        }
    }
    text.words.erase(text.words.find_last_not_of(" \t") + 1);
    text.span = line.span_from(from);
    if (text.words.empty()) line.expected(of_command ? "a command" : "the words of a line");
    return text;
}

Expr read_test(Cursor& line) {
    if (line.sees(">>") || line.is_done()) line.expected("a condition");
    return line.expression();
}

// After `once`.
Condition read_once(Cursor& line) {
    return {.once = true, .test = line.take_word("if") ? std::optional(read_test(line)) : std::nullopt};
}

void read_tag(Cursor& line, Branch& branch) {
    const std::size_t from = line.skip_spaces();
    const std::string_view tag =
        line.rest().substr(0, std::min(line.rest().find_first_of(" \t#<"), line.rest().find("//")));
    if (tag.empty()) line.expected("a tag after '#'", "to say '#', write '\\#'");
    line.advance(tag.size());
    if (tag.starts_with("line:")) branch.id = {std::string(tag.substr(tag.find(':') + 1)), line.span_from(from)};
    if (tag.starts_with("shadow:")) branch.shadow = {std::string(tag.substr(tag.find(':') + 1)), line.span_from(from)};
}

Branch read_line(Cursor& line) {
    Branch branch{read_text(line, false)};
    const std::size_t from = line.place();
    if (line.take("<<")) {
        if (line.take_word("once"))
            branch.condition = read_once(line);
        else if (line.take_word("if"))
            branch.condition.test = read_test(line);
        else
            line.expected("'if' or 'once'", "any other command goes on a line of its own");
        close_command(line);
        branch.condition.span = line.span_from(from);
    }
    while (line.take("#")) read_tag(line, branch);
    if (!line.is_done()) line.expected("a tag or the end of the line", "to say '#' or '<<', write '\\#' or '\\<\\<'");
    return branch;
}

Name read_variable(Cursor& line) {
    const std::size_t from = line.skip_spaces();
    line.expect("$", "the name of a variable starts with '$'");
    std::string name = line.required_name("a variable's name").text;
    return {std::move(name), line.span_from(from)};
}

void read_set(Cursor& line, Statement& set) {
    constexpr auto signs = std::to_array<std::pair<std::string_view, Operator>>({{"=", Operator::assign},
                                                                                 {"+=", Operator::add},
                                                                                 {"-=", Operator::subtract},
                                                                                 {"*=", Operator::multiply},
                                                                                 {"/=", Operator::divide},
                                                                                 {"%=", Operator::modulo}});
    set.kind = Statement::Kind::set;
    set.name = read_variable(line);
    if (!line.take_word("to")) {
        const auto* sign = std::ranges::find_if(signs, [&](const auto& one) { return line.take(one.first); });
        if (sign == signs.end()) line.expected("'to' or '='");
        set.op = sign->second;
    }
    set.value = line.expression();
}

Declaration read_declaration(Cursor& line) {
    Declaration declaration{read_variable(line)};
    if (!line.take("=") && !line.take_word("to")) line.expected("'=' and the variable's value");
    declaration.value = line.expression();
    if (line.take_word("as")) declaration.type = line.required_name("a type");
    return declaration;
}

void read_destination(Cursor& line, Statement::Kind kind, Statement& statement) {
    statement.kind = kind;
    if (line.take("{")) {
        statement.value = line.expression();
        return line.expect("}");
    }
    const Name node = read_node_name(line);
    statement.value = {.kind = Expr::Kind::text, .span = node.span, .name = node.text};
}

// `stop` and `wait` are no keywords: they are commands that every game has.
void read_plain_command(Cursor& line, Statement& statement) {
    Text text = read_text(line, true);
    const std::string words = syntax::one_line(text.words);
    if (words == "stop") {
        statement.kind = Statement::Kind::stop;
    } else if (words == "wait" || words.starts_with("wait ")) {
        const std::string time = syntax::one_line(words.substr(std::string_view("wait").size()));
        statement.kind = Statement::Kind::wait;
        if (const std::optional<double> seconds = number_in(time))
            statement.value = {.kind = Expr::Kind::number, .span = text.span, .number = *seconds};
        else if (time == std::string{Text::hole})
            statement.value = text.values.front();
        else
            throw Mistake{text.span, "`wait` takes a number of seconds", "write <<wait 1.5>> or <<wait {$seconds}>>"};
    } else {
        statement.kind = Statement::Kind::command;
    }
    statement.text = std::move(text);
}

// The keyword of a command is a whole word, so `<<set-up>>` is the game's.
bool take_keyword(Cursor& line, std::string_view word) {
    if (!line.sees(word)) return false;
    const std::string_view after = line.rest().substr(word.size());
    const bool ends = after.empty() || std::string_view(" \t>($!{").find(after.front()) != std::string_view::npos;
    return ends && line.take(word);
}

Kind read_command(Cursor& line, Item& item, Script& script) {
    constexpr auto bare = std::to_array<std::pair<std::string_view, Kind>>(
        {{"endif", Kind::end_if}, {"endonce", Kind::end_once}, {"endenum", Kind::end_enum}});
    const auto is = [&](std::string_view word) { return take_keyword(line, word); };
    for (const auto& [word, kind] : bare) {
        if (is(word)) return kind;
    }
    Statement& statement = item.statement;
    if (is("else")) {
        if (line.sees("if")) line.expected("'>>'", "write 'elseif' as one word");
        return Kind::otherwise;
    }
    if (const bool opens = is("if"); opens || is("elseif")) {
        item.branch.condition.test = read_test(line);
        return opens ? Kind::open_if : Kind::else_if;
    }
    if (is("once")) {
        item.branch.condition = read_once(line);
        return Kind::open_once;
    }
    if (const bool opens = is("enum"); opens || is("case")) {
        statement.name = line.required_name("a name");
        item.has_value = !opens && line.take("=");
        if (item.has_value) statement.value = line.expression();
        return opens ? Kind::open_enum : Kind::enum_case;
    }
    if (is("declare")) {
        script.declarations.push_back(read_declaration(line));
        return Kind::comment;
    }
    if (const std::size_t from = line.place(); is("local"))
        throw Mistake{line.span_from(from), "Yarn keeps `local` for a later version", "use `declare`"};

    if (is("set")) {
        read_set(line, statement);
    } else if (is("call")) {
        statement.kind = Statement::Kind::call;
        statement.value = line.expression();
        if (statement.value.kind != Expr::Kind::call)
            throw Mistake{statement.value.span, "`call` takes a function call"};
    } else if (is("jump")) {
        read_destination(line, Statement::Kind::jump, statement);
    } else if (is("detour")) {
        read_destination(line, Statement::Kind::detour, statement);
    } else if (is("return")) {
        statement.kind = Statement::Kind::back;
    } else {
        read_plain_command(line, statement);
    }
    return Kind::statement;
}

void read_item(Cursor& line, Item& item, Script& script) {
    if (line.take("<<")) {
        item.kind = read_command(line, item, script);
        close_command(line);
    } else if (const bool is_option = line.take("->"); is_option || line.take("=>")) {
        item.kind = is_option ? Kind::option : Kind::group_line;
        item.branch = read_line(line);
    } else {
        item.kind = Kind::statement;
        item.statement.branches.push_back(read_line(line));
    }
}

}  // namespace

void read_items(Cursor& line, std::vector<Item>& items, Script& script) {
    const std::string_view whole = line.rest();
    std::size_t indent = 0;
    for (const char space : whole.substr(0, line.skip_spaces())) indent += space == '\t' ? tab_width : 1;
    if (line.is_done())
        items.push_back({line.rest().empty() ? Kind::blank : Kind::comment, line.span_from(line.place()), indent});
    while (!line.is_done()) {
        const std::size_t from = line.place();
        Item item{.indent = indent};
        read_item(line, item, script);
        item.span = item.statement.span = line.span_from(from);
        if (!item.branch.text.span.known()) item.branch.condition.span = item.span;
        items.push_back(std::move(item));
        for (Branch ignored; line.take("#");) read_tag(line, ignored);
    }
}

Condition read_when(Cursor& line) {
    const std::size_t from = line.skip_spaces();
    Condition condition;
    if (line.take_word("once"))
        condition = read_once(line);
    else if (!line.take_word("always"))
        condition.test = read_test(line);
    condition.span = line.span_from(from);
    return condition;
}

// Yarn 3 wants an identifier, but Yarn 2 only forbids some signs.
Name read_node_name(Cursor& line) {
    const std::size_t from = line.skip_spaces();
    const std::string_view rest = line.rest();
    const std::size_t end = std::min({rest.find_first_of(" \t[]<>{}|:#$"), rest.find("//"), rest.size()});
    if (end == 0) line.expected("the name of a node");
    line.advance(end);
    return {std::string(rest.substr(0, end)), line.span_from(from)};
}

}  // namespace cbp::yarn
