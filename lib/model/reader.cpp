#include "model/reader.hpp"

#include <algorithm>
#include <cassert>

#include "base/limits.hpp"
#include "syntax/encoding.hpp"

namespace cbp::model {
namespace {

std::string described(const YamlNode& node) {
    if (node.is_list()) return "a list";
    if (node.is_map()) return "a map";
    return node.is_scalar() ? fmt::format("'{}'", syntax::one_line(node.text())) : "nothing";
}

// An empty value has the span of its key.
bool is_followed_by_comment(const YamlNode& empty, const Sources& sources) {
    const std::string& source = sources.text(empty.span.file);
    const std::size_t next = source.find_first_not_of(": \t", empty.span.end);
    return next != std::string::npos && source[next] == '#';
}

}  // namespace

std::string_view word_of(const YamlNode& node) {
    const std::string_view text = node.text();
    if (node.plain && (text == "True" || text == "TRUE")) return "true";
    if (node.plain && (text == "False" || text == "FALSE")) return "false";
    return text;
}

const YamlNode* Fields::operator[](std::string_view key) const {
    assert(section_->find(key) != nullptr);
    return map_ != nullptr ? map_->find(key) : nullptr;
}

Span Fields::key_span(std::string_view key) const {
    return std::ranges::find_if(map_->entries, [key](const YamlEntry& e) { return e.key->text() == key; })->key->span;
}

void Reader::error(Span span, std::string message, std::string hint) {
    diagnostics_.error(span, std::move(message), std::move(hint));
}

void Reader::conflict(Span span, std::string message, std::string hint, Span other, std::string note) {
    diagnostics_.add({Severity::error, span, std::move(message), std::move(hint), {{other, std::move(note)}}});
}

void Reader::expected(const YamlNode& node, std::string_view what, std::string hint) {
    if (node.kind == YamlNode::Kind::invalid) return;
    if (node.kind == YamlNode::Kind::empty && hint.empty()) {
        hint = is_followed_by_comment(node, sources_) ? "YAML takes '#' for the start of a comment; text needs quotes"
                                                      : "give it a value, or remove it";
    }
    error(node.span, fmt::format("expected {}, but found {}", what, described(node)), std::move(hint));
}

bool Reader::may_suggest() { return ++suggestions_ <= 2 * limits::diagnostics; }

std::string Reader::suggest(std::string_view word, std::span<const std::string> candidates) {
    constexpr std::size_t most_listed = 30;
    if (!may_suggest()) return {};
    std::string hint = did_you_mean(word, candidates);
    if (!hint.empty() || candidates.size() > most_listed) return hint;
    for (const std::string& candidate : candidates) hint += (hint.empty() ? "choose from: " : ", ") + candidate;
    return hint;
}

bool Reader::afford(std::size_t parts, Span span) {
    if (copied_parts_ > limits::yaml_nodes) return false;
    copied_parts_ += parts;
    if (copied_parts_ <= limits::yaml_nodes) return true;
    error(span,
          fmt::format("the scenario has more than {} values, counting what prefabs and tables repeat",
                      limits::yaml_nodes),
          "declare entities that are alike once, with 'count'");
    return false;
}

std::vector<const YamlNode*> Reader::items(const YamlNode* node) {
    if (node == nullptr || node->is_null() || node->kind == YamlNode::Kind::invalid) return {};
    return node->is_list() ? node->items : std::vector{node};
}

std::span<const YamlEntry> Reader::entries(const YamlNode* node, std::string_view what) {
    if (node == nullptr || node->is_null()) return {};
    if (!node->is_map()) {
        expected(*node, what,
                 node->is_list() ? "write 'name: ...' for each, with no '-'"
                                 : "write 'name: ...', with a space after the colon");
    }
    return node->entries;
}

Fields Reader::fields(const YamlNode* node, const keys::Section& section) {
    if (node == nullptr) return {nullptr, section};
    if (!node->is_map() && !node->is_null()) {
        const std::string hint = fmt::format("it is a map, with keys such as '{}: ...'", section.keys.begin()->name);
        expected(*node, section.noun, hint);
        return {nullptr, section};
    }
    bool all_known = true;
    for (const YamlEntry& entry : node->entries) {
        if (section.find(entry.key->text()) != nullptr) continue;
        unknown_key(*entry.key, section.noun, section);
        all_known = false;
    }
    // A missing key is most likely the misspelt one.
    for (const keys::Section* part = &section; all_known && part != nullptr; part = part->base) {
        for (const keys::Key& key : part->keys) {
            if (!key.required || node->find(key.name) != nullptr) continue;
            error(node->span, fmt::format("{} needs '{}'", section.noun, key.name),
                  fmt::format("{}: {}", key.name, key.description));
        }
    }
    return {node, section};
}

void Reader::unknown_key(const YamlNode& key, std::string_view noun, const keys::Section& section,
                         std::vector<std::string> more_keys) {
    for (const keys::Section* part = &section; part != nullptr; part = part->base) {
        for (const keys::Key& known : part->keys) more_keys.emplace_back(known.name);
    }
    const bool lacks_space = key.text().find(':') != std::string::npos;
    error(key.span, fmt::format("unknown key '{}' in {}", key.text(), noun),
          lacks_space ? "put a space after the colon" : suggest(key.text(), more_keys));
}

const YamlNode* Reader::scalar(const YamlNode* node, std::string_view what) {
    if (node == nullptr || node->is_scalar()) return node;
    expected(*node, what,
             node->kind == YamlNode::Kind::empty ? "" : "give just one; text with ': ' or brackets needs quotes");
    return nullptr;
}

int Reader::choice(const YamlNode* node, std::initializer_list<std::string_view> words) {
    if (node == nullptr) return -1;
    const auto* found = std::ranges::find(words, word_of(*node));
    if (found != words.end()) return static_cast<int>(found - words.begin());
    std::string list;
    for (const std::string_view& word : words) {
        list += fmt::format("{}'{}'", list.empty() ? "" : &word + 1 == words.end() ? " or " : ", ", word);
    }
    expected(*node, list, did_you_mean(node->text(), std::vector<std::string>(words.begin(), words.end())));
    return -1;
}

bool Reader::flag(const YamlNode* node) { return choice(node, {"true", "false"}) == 0; }

}  // namespace cbp::model
