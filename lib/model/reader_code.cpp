#include <algorithm>
#include <map>

#include "model/reader.hpp"
#include "syntax/encoding.hpp"
#include "syntax/yaml_traps.hpp"

namespace cbp::model {
namespace {

using syntax::Expr;
using syntax::Statement;

bool has_open_quote(std::string_view code) {
    char quote = '\0';
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (code[at] == '\\') {
            ++at;
        } else if (code[at] == quote) {
            quote = '\0';
        } else if (quote == '\0' && (code[at] == '\'' || code[at] == '"')) {
            quote = code[at];
        }
    }
    return quote != '\0';
}

const char* hint_for_key_in_block(std::string_view key) {
    if (keys::branch.find(key) != nullptr) return "it belongs in the same list item as its 'if'";
    if (key.find('?') != std::string_view::npos) return "in place of 'c ? a : b', write 'a if c else b'";
    return "a statement has no colon, as in 'send Hit'; a map here needs 'if', 'match' or 'repeat'";
}

// A number, with its sign taken in, or a bare name.
ExprPtr case_label(const YamlNode& key) {
    if (!key.text().empty() && !syntax::is_digit(key.text()[0]) &&
        syntax::word_end(key.text(), 0) == key.text().size()) {
        return std::make_shared<const Expr>(
            Expr{.kind = Expr::Kind::name, .span = key.span, .name = {key.text(), key.span}});
    }
    Diagnostics ignored;
    const ExprPtr label = syntax::parse_expression(key.scalar, ignored);
    const bool negative = label->kind == Expr::Kind::unary && label->op == syntax::Operator::negate;
    const Expr& size = negative ? *label->parts[0] : *label;
    if (size.kind != Expr::Kind::number) return nullptr;
    return std::make_shared<const Expr>(
        Expr{.kind = Expr::Kind::number, .span = key.span, .number = negative ? -size.number : size.number});
}

}  // namespace

ExprPtr invalid_expression(Span span) { return std::make_shared<const Expr>(Expr{.span = span}); }

bool is_text(const ExprPtr& expr) {
    return expr && (expr->kind == Expr::Kind::text || expr->kind == Expr::Kind::format);
}

syntax::Author Reader::author(const YamlNode& node) const {
    return node.span.file == builtin_file_ ? syntax::Author::builtin : syntax::Author::user;
}

const YamlNode* Reader::code(const YamlNode* node, std::string_view what) {
    node = scalar(node, what);
    if (node == nullptr || !has_open_quote(node->text())) return node;
    const std::optional<Span> whole = syntax::with_comment(sources_, *node);
    if (!whole || has_open_quote(sources_.text(*whole))) return node;
    error(*whole, "YAML cuts this at '#', which starts a comment", syntax::quoting_hint(sources_, *whole));
    return nullptr;
}

const YamlNode* Reader::words(const YamlNode* node, std::string_view what) {
    if (node != nullptr && (node->is_map() || node->is_list()) &&
        sources_.text(node->span).find('\n') == std::string_view::npos) {
        expected(*node, what, syntax::quoting_hint(sources_, node->span));
        return nullptr;
    }
    node = scalar(node, what);
    if (node == nullptr) return nullptr;
    if (const std::optional<Span> whole = syntax::with_comment(sources_, *node)) {
        const Span rest{whole->file, node->span.end, whole->end};
        const std::string comment = syntax::one_line(sources_.text(rest));
        // A comment that is meant as one has a space after its `#`.
        if (comment.size() > 1 && comment[1] != ' ' && comment[1] != '#') {
            error(*whole, fmt::format("YAML drops '{}' from this text as a comment", comment),
                  syntax::quoting_hint(sources_, *whole));
        }
    }
    return node;
}

bool Reader::is_misread(const YamlNode& node, const keys::Section& section) {
    if (node.entries.size() != 1) return false;
    const auto& [key, value] = node.entries.front();
    if (section.find(key->text()) != nullptr || sources_.text(node.span).find('\n') != std::string_view::npos)
        return false;
    const bool braces = sources_.text(node.span).starts_with('{');
    if (braces && value->kind != YamlNode::Kind::empty) return false;
    error(node.span, braces ? "YAML reads these braces as a map" : "YAML reads this as a map, because of its colon",
          syntax::quoting_hint(sources_, node.span));
    return true;
}

ExprPtr Reader::value(const YamlNode* node) {
    if (node == nullptr) return nullptr;
    if (node->is_map()) return text(node);
    if (node->is_list()) {
        if (node->items.size() != 3) {
            error(node->span, fmt::format("a list here is a vec, which has 3 parts, not {}", node->items.size()),
                  "write [x, y, z]");
            return invalid_expression(node->span);
        }
        Expr vec{.kind = Expr::Kind::call, .span = node->span, .name = {"vec", node->span}};
        for (const YamlNode* item : node->items) {
            const YamlNode* part = scalar(item, "a number");
            vec.parts.push_back(part != nullptr ? value(part) : invalid_expression(item->span));
            vec.height = std::max(vec.height, vec.parts.back()->height + 1);
        }
        return std::make_shared<const Expr>(std::move(vec));
    }
    if (node->is_scalar() && (node->is_null() || node->text().empty())) {
        expected(*node, "a value", "no entity is 'none', and no text is {text: \"\"}");
        return invalid_expression(node->span);
    }
    if (code(node, "a value") == nullptr) return invalid_expression(node->span);
    if (const std::string_view word = word_of(*node); word == "true" || word == "false") {
        return std::make_shared<const Expr>(
            Expr{.kind = Expr::Kind::boolean, .span = node->scalar.span(), .number = word == "true" ? 1.0 : 0.0});
    }
    return syntax::parse_expression(node->scalar, diagnostics_, author(*node));
}

ExprPtr Reader::text(const YamlNode* node) {
    if (node == nullptr) return nullptr;
    const YamlNode* typed = node;
    if (node->is_map()) typed = is_misread(*node, keys::words) ? nullptr : fields(node, keys::words)["text"];
    typed = words(typed, "text");
    if (typed == nullptr) return invalid_expression(node->span);
    return syntax::parse_text(typed->scalar, diagnostics_, author(*typed));
}

ExprPtr Reader::value_like(const ExprPtr& declared, const YamlNode* node) {
    return is_text(declared) ? text(node) : value(node);
}

Block Reader::block(const YamlNode* node) {
    Block result;
    if (node == nullptr || node->is_null()) return result;
    result.reserve(node->items.size());
    append_statements(*node, result);
    return result;
}

void Reader::append_statements(const YamlNode& node, Block& block) {
    std::optional<Statement> statement;
    if (node.is_list()) {
        // A list within a list is how an alias adds a shared block to a longer one.
        for (const YamlNode* item : node.items) append_statements(*item, block);
    } else if (node.is_map()) {
        statement = compound_statement(node);
    } else if (code(&node, "a statement") != nullptr) {
        statement = syntax::parse_statement(node.scalar, diagnostics_, author(node));
    }
    if (statement) block.push_back(std::move(*statement));
}

std::optional<Statement> Reader::compound_statement(const YamlNode& node) {
    Statement result{.span = node.span};
    if (node.find("if") != nullptr) {
        const Fields parts = fields(&node, keys::branch);
        result.kind = Statement::Kind::branch;
        result.value = value(parts["if"]);
        result.body = block(parts["then"]);
    } else if (node.find("match") != nullptr) {
        const Fields parts = fields(&node, keys::match);
        result.kind = Statement::Kind::match;
        result.value = value(parts["match"]);
        result.cases = cases(parts["cases"]);
    } else if (node.find("repeat") != nullptr) {
        const Fields parts = fields(&node, keys::repeat);
        result.kind = Statement::Kind::repeat;
        result.value = value(parts["repeat"]);
        result.body = block(parts["do"]);
        return result;
    } else {
        if (node.entries.empty()) return std::nullopt;
        const YamlNode& key = *node.entries.front().key;
        if (has_open_quote(key.text()) && is_misread(node, keys::branch)) return std::nullopt;
        error(key.span, fmt::format("unknown key '{}' in a block", key.text()), hint_for_key_in_block(key.text()));
        return std::nullopt;
    }
    result.has_else = node.find("else") != nullptr;
    result.otherwise = block(node.find("else"));
    return result;
}

std::vector<syntax::Case> Reader::cases(const YamlNode* node) {
    std::vector<syntax::Case> result;
    std::map<std::string, Span> seen;
    for (const auto& [key, body] : entries(node, "a map of cases")) {
        syntax::Case read{case_label(*key), block(body)};
        if (!read.label) {
            expected(*key, "a number or the name of a row", "name a row without its table");
        } else if (const auto [first, is_new] = seen.emplace(syntax::to_text(*read.label), key->span); !is_new) {
            conflict(key->span, fmt::format("the case {} is repeated", first->first), "remove one", first->second,
                     "it first appears here");
        } else {
            result.push_back(std::move(read));
        }
    }
    return result;
}

}  // namespace cbp::model
