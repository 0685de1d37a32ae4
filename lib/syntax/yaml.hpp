// YAML as a tree that knows where everything was typed. Scalars stay text, aliases are followed and `<<` is merged.
#pragma once

#include <deque>
#include <memory>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "syntax/snippet.hpp"

namespace cbp::syntax {

struct YamlNode;

struct YamlEntry {
    const YamlNode* key = nullptr;  // a scalar, unique in its map
    const YamlNode* value = nullptr;
};

struct YamlNode {
    enum class Kind {
        empty,    // nothing was typed; a map's value then has the span of its key
        invalid,  // an error says why
        scalar,
        list,
        map
    };

    Kind kind = Kind::empty;
    bool plain = false;  // a scalar with no quotes, `|` or `>`
    bool flow = false;   // a list or map in brackets
    bool is_key = false;
    Span span;
    Snippet scalar;
    std::vector<const YamlNode*> items;
    std::vector<YamlEntry> entries;

    bool is_scalar() const { return kind == Kind::scalar; }
    bool is_list() const { return kind == Kind::list; }
    bool is_map() const { return kind == Kind::map; }
    // Nothing, or one of YAML's words for it, which are still text where text is expected.
    bool is_null() const;
    const std::string& text() const { return scalar.text; }
    const YamlNode* find(std::string_view key) const;
};

struct YamlTree {
    std::deque<YamlNode> nodes;  // each once, however many aliases it has
    const YamlNode* root = nullptr;
};

// Null if the source is not YAML or is over a limit. Other errors leave a tree that is fit to be read.
std::unique_ptr<const YamlTree> parse_yaml(const Sources& sources, std::uint32_t file, Diagnostics& diagnostics);

}  // namespace cbp::syntax
