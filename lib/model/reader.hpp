// Reads the YAML that all parts of a scenario have in common: lists, maps, names, text, values and blocks.
// Each method takes null for a key that is absent, and then reports nothing and gives an empty result.
#pragma once

#include <fmt/core.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/entity.hpp"
#include "model/keys.hpp"
#include "syntax/parse.hpp"
#include "syntax/yaml.hpp"

namespace cbp::model {

using syntax::YamlEntry;
using syntax::YamlNode;

// A map whose keys have been checked against a section.
class Fields {
public:
    Fields(const YamlNode* map, const keys::Section& section) : map_(map), section_(&section) {}

    const YamlNode* operator[](std::string_view key) const;
    // Of a key that is there.
    Span key_span(std::string_view key) const;

private:
    const YamlNode* map_;
    [[maybe_unused]] const keys::Section* section_;  // for an assertion
};

class Reader {
public:
    Reader(Sources& sources, Diagnostics& diagnostics) : sources_(sources), diagnostics_(diagnostics) {}

    Sources& sources() const { return sources_; }
    Diagnostics& diagnostics() const { return diagnostics_; }
    void set_builtin_file(std::uint32_t file) { builtin_file_ = file; }

    void error(Span span, std::string message, std::string hint = {});
    // The error is at `span`, and a note points to the other side of it.
    void conflict(Span span, std::string message, std::string hint, Span other, std::string note);
    // `what` completes "expected ...".
    void expected(const YamlNode& node, std::string_view what, std::string hint = {});
    // Whether another search for a likely name is worth its time; most errors beyond the first few are not shown.
    bool may_suggest();
    // "did you mean", or else what there is to choose from.
    std::string suggest(std::string_view word, std::span<const std::string> candidates);
    // Counts parts that are copied rather than written, such as inherited vars. False once there are too many.
    bool afford(std::size_t parts, Span span);

    // reader.cpp
    std::vector<const YamlNode*> items(const YamlNode* node);
    std::span<const YamlEntry> entries(const YamlNode* node, std::string_view what);
    Fields fields(const YamlNode* node, const keys::Section& section);
    void unknown_key(const YamlNode& key, std::string_view noun, const keys::Section& section,
                     std::vector<std::string> more_keys = {});
    // The node if it is a scalar.
    const YamlNode* scalar(const YamlNode* node, std::string_view what);
    // The place of the node's text among `words`, or -1.
    int choice(const YamlNode* node, std::initializer_list<std::string_view> words);
    bool flag(const YamlNode* node);

    // reader_names.cpp. After an error a name is empty.
    Name name(const YamlNode* node, std::string_view what);
    std::vector<Name> names(const YamlNode* node, std::string_view what);
    // A name that code will use bare, and so cannot be one of the language's own.
    Name bare_name(const YamlNode* node, std::string_view what);
    Name unreserved(Name name, std::string_view what);
    // A name that no expression needs to spell, such as a key's.
    Name label(const YamlNode* node, std::string_view what);
    std::vector<Name> labels(const YamlNode* node, std::string_view what);

    // reader_code.cpp
    ExprPtr value(const YamlNode* node);
    // Bare words, or `{text: words}`.
    ExprPtr text(const YamlNode* node);
    // Bare words if `declared` is text.
    ExprPtr value_like(const ExprPtr& declared, const YamlNode* node);
    // A scalar taken as typed, which YAML must not have cut short.
    const YamlNode* words(const YamlNode* node, std::string_view what);
    // Whether this map is really text or code with `: ` or braces in it; if so, that is reported.
    bool is_misread(const YamlNode& node, const keys::Section& section);
    Block block(const YamlNode* node);
    // A scalar with code in it, which YAML must not have cut short.
    const YamlNode* code(const YamlNode* node, std::string_view what);

private:
    syntax::Author author(const YamlNode& node) const;
    void append_statements(const YamlNode& node, Block& block);
    std::optional<syntax::Statement> compound_statement(const YamlNode& node);
    std::vector<syntax::Case> cases(const YamlNode* node);

    Sources& sources_;
    Diagnostics& diagnostics_;
    std::uint32_t builtin_file_ = 0;
    std::size_t suggestions_ = 0;
    std::size_t copied_parts_ = 0;
};

// YAML's `True` and `TRUE` are "true", and likewise "false". Anything else is the node's text.
std::string_view word_of(const YamlNode& node);
ExprPtr invalid_expression(Span span);
bool is_text(const ExprPtr& expr);

}  // namespace cbp::model
