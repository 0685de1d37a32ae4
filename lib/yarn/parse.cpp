#include "yarn/parse.hpp"

#include <fmt/core.h>

#include "yarn/items.hpp"

namespace cbp::yarn {
namespace {

using Kind = Item::Kind;

// Nests a node's items. Indentation matters only below an option or a group's line.
class BodyParser {
public:
    BodyParser(std::vector<Item> items, Script& script, Diagnostics& diagnostics)
        : items_(std::move(items)), script_(script), diagnostics_(diagnostics) {}

    Block parse() {
        Block body = block(0);
        refuse_stray(0);
        return body;
    }

private:
    Item* next(std::size_t indent) {
        return at_ < items_.size() && items_[at_].indent >= indent ? &items_[at_] : nullptr;
    }

    Item* take(Kind kind, std::size_t indent) {
        return next(indent) != nullptr && items_[at_].kind == kind ? &items_[at_++] : nullptr;
    }

    void refuse_stray(std::size_t indent) {
        if (const Item* stray = next(indent))
            throw Mistake{stray->span, "nothing is open here for this to go on with or to end",
                          "what is opened below an option must end below it, indented as far"};
    }

    // Up to an item that is indented less, or that belongs to something outside.
    Block block(std::size_t indent) {
        Block statements;
        while (Item* item = next(indent)) {
            if (depth_ > block_depth)
                throw Mistake{item->span, fmt::format("this is nested deeper than the limit of {}", block_depth)};
            switch (item->kind) {
            case Kind::blank:
            case Kind::comment: ++at_; break;
            case Kind::statement: statements.push_back(std::move(items_[at_++].statement)); break;
            case Kind::option:
            case Kind::group_line: statements.push_back(group(indent)); break;
            case Kind::open_if:
            case Kind::open_once: statements.push_back(clauses(indent)); break;
            case Kind::open_enum: enumeration(indent); break;
            default: return statements;
            }
        }
        return statements;
    }

    Branch with_body(Item& item, std::size_t indent) {
        ++depth_;
        item.branch.body = block(indent);
        --depth_;
        return std::move(item.branch);
    }

    Statement group(std::size_t indent) {
        const Kind kind = items_[at_].kind;
        Statement statement{kind == Kind::option ? Statement::Kind::options : Statement::Kind::line_group,
                            items_[at_].span};
        while (Item* item = take(kind, indent)) {
            statement.branches.push_back(next(item->indent + 1) != nullptr ? with_indented_body(*item)
                                                                           : std::move(item->branch));
            warn_of_cut_body(*item);
            while (take(Kind::comment, indent) != nullptr) {
            }
        }
        return statement;
    }

    Branch with_indented_body(Item& item) {
        const std::size_t first = at_;
        Branch branch = with_body(item, items_[first].indent);
        refuse_stray(items_[first].indent);
        if (at_ == first + 1 && items_[first].kind == Kind::blank) {
            throw Mistake{items_[first].span, "this indented line after an option has nothing on it",
                          "Yarn Spinner refuses that; remove its spaces"};
        }
        return branch;
    }

    void warn_of_cut_body(const Item& option) {
        std::size_t after = at_;
        while (after < items_.size() && items_[after].kind == Kind::blank) ++after;
        if (after == at_ || after == items_.size() || items_[after].indent <= option.indent) return;
        diagnostics_.warning(items_[after].span, "this looks like part of the option above, but follows every option",
                             "a blank line ends the options; remove it, or indent it as far as this line");
    }

    Statement clauses(std::size_t indent) {
        Item& first = items_[at_++];
        const bool is_if = first.kind == Kind::open_if;
        Statement statement{Statement::Kind::clauses, first.span};
        statement.branches.push_back(with_body(first, indent));
        while (Item* clause = is_if ? take(Kind::else_if, indent) : nullptr)
            statement.branches.push_back(with_body(*clause, indent));
        if (Item* clause = take(Kind::otherwise, indent)) statement.branches.push_back(with_body(*clause, indent));
        close(first, is_if ? Kind::end_if : Kind::end_once, is_if ? "endif" : "endonce", indent);
        return statement;
    }

    void enumeration(std::size_t indent) {
        const Item& first = items_[at_++];
        Enum made{first.statement.name};
        for (;;) {
            if (Item* one = take(Kind::enum_case, indent)) {
                made.cases.push_back({one->statement.name});
                if (one->has_value) made.cases.back().raw = std::move(one->statement.value);
            } else if (take(Kind::blank, indent) == nullptr && take(Kind::comment, indent) == nullptr) {
                break;
            }
        }
        close(first, Kind::end_enum, "endenum", indent);
        if (made.cases.empty()) throw Mistake{first.span, fmt::format("the enum '{}' has no cases", made.name.text)};
        script_.enums.push_back(std::move(made));
    }

    void close(const Item& opening, Kind kind, std::string_view word, std::size_t indent) {
        if (take(kind, indent) != nullptr) return;
        if (const Item* other = next(indent)) throw Mistake{other->span, fmt::format("expected <<{}>> here", word)};
        throw Mistake{
            opening.span, fmt::format("this has no <<{}>>", word),
            indent > 0 ? "below an option, it must come before any line that is indented less, even a blank one" : ""};
    }

    std::vector<Item> items_;
    Script& script_;
    Diagnostics& diagnostics_;
    std::size_t at_ = 0;
    std::size_t depth_ = 0;
};

class FileParser {
public:
    FileParser(Script& script, Diagnostics& diagnostics) : script_(script), diagnostics_(diagnostics) {}

    bool parse(std::vector<Cursor> lines) {
        for (Cursor& line : lines) attempt([&] { in_body_ ? body_line(line) : header_line(line); });
        if (opening_.known()) {
            attempt([&] {
                if (in_body_) throw Mistake{opening_, "this node never ends", "end it with '===' on a line of its own"};
                throw Mistake{opening_, "this node has no body", "after its headers come '---', its lines, and '==='"};
            });
        }
        return mistakes_ == 0;
    }

private:
    template <class Read>
    void attempt(const Read& read) {
        try {
            read();
        } catch (const Mistake& mistake) {
            diagnostics_.error(mistake.span, mistake.message, mistake.hint);
            ++mistakes_;
        }
    }

    void header_line(Cursor& line) {
        if (line.is_done() || line.sees("#")) return;
        const std::size_t from = line.place();
        if (line.take("---")) {
            in_body_ = true;
            if (!opening_.known()) opening_ = line.span_from(from);
            if (!node_.title && mistakes_ == mistakes_before_node_)
                throw Mistake{opening_, "this node has no title", "begin it with 'title: Name'"};
            return;
        }
        const Name key = line.required_name("a header, such as 'title: Start'");
        if (!opening_.known()) opening_ = key.span;
        line.expect(":", "a node's lines go between '---' and '==='");
        if (key.text == "when") {
            node_.when.push_back(read_when(line));
        } else if (Name* value = header_named(key.text)) {
            if (*value) throw Mistake{key.span, fmt::format("this node already has a '{}'", key.text)};
            *value = read_node_name(line);
        } else {
            return;
        }
        if (!line.is_done())
            line.expected("the end of the line", key.text == "when" ? "" : "a name is letters, digits and '_'");
    }

    Name* header_named(const std::string& key) {
        if (key == "title") return &node_.title;
        if (key == "subtitle") return &node_.subtitle;
        return key == "tracking" ? &node_.tracking : nullptr;
    }

    void body_line(Cursor& line) {
        if (!Cursor(line).sees("===")) return read_items(line, items_, script_);
        // With a line missing, what seems wrong with the nesting may not be.
        if (mistakes_ == mistakes_before_node_) {
            attempt([&] { node_.body = BodyParser(std::move(items_), script_, diagnostics_).parse(); });
            script_.nodes.push_back(std::move(node_));
        }
        node_ = {};
        items_.clear();
        opening_ = {};
        in_body_ = false;
        mistakes_before_node_ = mistakes_;
        // Files that were joined have the next title on this line.
        line.take("===");
        while (line.take("=")) {
        }
        header_line(line);
    }

    Script& script_;
    Diagnostics& diagnostics_;
    Node node_;
    std::vector<Item> items_;
    Span opening_;  // of the node at hand
    bool in_body_ = false;
    std::size_t mistakes_ = 0;
    std::size_t mistakes_before_node_ = 0;
};

}  // namespace

bool parse(const Sources& sources, std::uint32_t file, Script& script, Diagnostics& diagnostics) {
    return FileParser(script, diagnostics).parse(lines_of(sources, file));
}

}  // namespace cbp::yarn
