#include <algorithm>
#include <array>

#include "model/loader.hpp"
#include "syntax/encoding.hpp"
#include "syntax/yaml_traps.hpp"

namespace cbp::model {
namespace {

using Kind = Expectation::Kind;

struct Form {
    std::string_view key;
    Kind kind;
    std::string_view needs;
    std::array<std::string_view, 3> allows;
};

constexpr std::array<Form, 9> forms{{
    {"always", Kind::always, "", {"in"}},
    {"never", Kind::never, "", {"in"}},
    {"finally", Kind::finally, "", {"in"}},
    {"eventually", Kind::eventually, "", {"in", "by"}},
    {"at", Kind::at, "check", {"in"}},
    {"whenever", Kind::whenever, "then", {"in", "within"}},
    {"sequence", Kind::sequence, "", {}},
    {"event", Kind::event, "", {"count", "min", "max"}},
    {"trace", Kind::trace, "", {"only"}},
}};

// In one layout, whichever the author chose.
std::string flat_text(const YamlNode& node) {
    if (node.is_scalar()) return syntax::one_line(node.text());
    std::string text;
    for (const YamlNode* item : node.items) text += (text.empty() ? "" : ", ") + flat_text(*item);
    for (const auto& [key, value] : node.entries)
        text += (text.empty() ? "" : ", ") + key->text() + ": " + flat_text(*value);
    return node.is_list() ? '[' + text + ']' : text;
}

// Null if the keys do not make one expectation.
const Form* find_form(Loader& loader, const YamlNode& node) {
    const auto is_known = [](const YamlEntry& entry) { return keys::expectation.find(entry.key->text()) != nullptr; };
    const bool all_known = std::ranges::all_of(node.entries, is_known);
    const auto form = std::ranges::find_if(forms, [&](const Form& one) { return node.find(one.key) != nullptr; });
    if (form == forms.end()) {
        if (all_known && (node.is_map() || node.is_null())) {
            loader.error(node.span, "this expectation does not say what kind it is",
                         "give it one of always, never, finally, eventually, at, whenever, sequence, event and trace");
        }
        return nullptr;
    }
    for (const YamlEntry& entry : node.entries) {
        const std::string& key = entry.key->text();
        if (!is_known(entry) || key == form->key || key == form->needs || std::ranges::count(form->allows, key) > 0)
            continue;
        std::string hint = "remove it, or give it a list item of its own";
        if (form->kind == Kind::eventually && key == "within") hint = "did you mean 'by'?";
        if (form->kind == Kind::whenever && key == "by") hint = "did you mean 'within'?";
        loader.error(entry.key->span, fmt::format("'{}' does not go with '{}'", key, form->key), hint);
    }
    if (form->needs.empty() || node.find(form->needs) != nullptr) return &*form;
    if (all_known) {
        loader.error(node.span, fmt::format("'{}' needs '{}'", form->key, form->needs),
                     fmt::format("add '{}: CONDITION'", form->needs));
    }
    return nullptr;
}

std::vector<Name> read_patterns(Loader& loader, const YamlNode* node) {
    const std::vector<const YamlNode*> items = loader.items(node);
    if (node != nullptr && items.empty()) loader.error(node->span, "there is no pattern here", "give at least one");
    std::vector<Name> patterns;
    for (std::size_t i = 0; i < items.size(); ++i) {
        // `[hero offer ask,bye]`: a whole pattern has spaces or a `*`, so what follows this comma is a piece of one.
        if (i > 0 && items[i]->plain && items[i - 1]->plain && items[i]->span.begin == items[i - 1]->span.end + 1 &&
            items[i]->text().find_first_of(" *") == std::string::npos) {
            const Span meant{node->span.file, items[i - 1]->span.begin, items[i]->span.end};
            loader.error(meant, fmt::format("YAML cuts '{}' at the comma", loader.sources().text(meant)),
                         syntax::quoting_hint(loader.sources(), meant));
        }
        if (Name pattern = read_pattern(loader, items[i])) patterns.push_back(std::move(pattern));
    }
    return patterns;
}

bool read_event(Loader& loader, const Fields& fields, Expectation& expectation) {
    expectation.min = loader.value(fields["min"]);
    expectation.max = loader.value(fields["max"]);
    if (fields["count"] != nullptr) {
        if (expectation.min || expectation.max) {
            loader.error(fields.key_span("count"), "'count' does not go with 'min' or 'max'",
                         "it sets both; remove it or them");
        }
        expectation.min = expectation.max = loader.value(fields["count"]);
    }
    expectation.patterns = {read_pattern(loader, fields["event"])};
    return static_cast<bool>(expectation.patterns.front());
}

std::optional<Expectation> read_expectation(Loader& loader, const YamlNode& node) {
    const Fields fields = loader.fields(&node, keys::expectation);
    const Form* form = find_form(loader, node);
    if (form == nullptr) return std::nullopt;
    Expectation expectation{form->kind, node.span, flat_text(node)};
    switch (form->kind) {
    case Kind::sequence:
        expectation.patterns = read_patterns(loader, fields["sequence"]);
        if (expectation.patterns.empty()) return std::nullopt;
        return expectation;
    case Kind::event:
        if (!read_event(loader, fields, expectation)) return std::nullopt;
        return expectation;
    case Kind::trace: {
        const YamlNode* path = loader.scalar(fields["trace"], "the path of a file");
        if (path == nullptr) return std::nullopt;
        if (path->text().empty()) loader.expected(*path, "the path of a file");
        expectation.golden = path_beside(loader.sources(), path->span.file, path->text());
        expectation.patterns = read_patterns(loader, fields["only"]);
        return expectation;
    }
    case Kind::at: expectation.time = loader.value(fields["at"]); break;
    case Kind::eventually: expectation.time = loader.value(fields["by"]); break;
    case Kind::whenever:
        expectation.then = loader.value(fields["then"]);
        expectation.time = loader.value(fields["within"]);
        break;
    default: break;
    }
    expectation.condition = loader.value(fields[form->kind == Kind::at ? "check" : form->key]);
    const Name scene = loader.name(fields["in"], "a scene");
    if (loader.scenes.resolve(scene, loader) >= 0) expectation.scene = scene;
    return expectation;
}

}  // namespace

Name read_pattern(Loader& loader, const YamlNode* node) {
    node = loader.words(node, "a pattern");
    if (node == nullptr) return {};
    if (node->text().empty()) loader.expected(*node, "a pattern", "\"*\" matches any line");
    const std::string& text = node->text();
    const std::size_t digits = text.find_first_not_of("0123456789");
    if (digits != 0 && digits != std::string::npos && text[digits] == ' ') {
        loader.error(node->span, "this pattern can never match: patterns leave out the tick",
                     fmt::format("write '{}'; to test when it happens, use `at` or a golden", text.substr(digits + 1)));
    }
    return {text, node->span};
}

void read_expectations(Loader& loader) {
    for (const YamlNode* item : loader.top_items("expect")) {
        const bool holds_for_any_input = item->find("always") != nullptr || item->find("never") != nullptr;
        if (!holds_for_any_input && loader.is_replaced(*item)) continue;
        if (auto expectation = read_expectation(loader, *item))
            loader.scenario.expectations.push_back(std::move(*expectation));
    }
}

}  // namespace cbp::model
