#include "syntax/yaml_collection.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "syntax/encoding.hpp"
#include "syntax/yaml_traps.hpp"

namespace cbp::syntax {
namespace {

// Makes the scalar what its author meant, so that one mistake gives one error.
void mend_cut(YamlNode& scalar, Span meant, const Sources& sources, Diagnostics& diagnostics) {
    diagnostics.error(meant, fmt::format("YAML cuts '{}' at the comma", one_line(sources.text(meant))),
                      quoting_hint(sources, meant));
    scalar.span = meant;
    scalar.scalar = {std::string(sources.text(meant)), meant.file, meant.begin, {}};
}

bool starts_within(const YamlNode& node, Span span) {
    return node.span.begin > span.begin && node.span.begin < span.end;
}

// In `{say: Well, hello}`, `hello` is a key with no colon.
bool is_stray_key(const YamlNode& key, const YamlNode& value, const Sources& sources) {
    if (!key.plain || value.kind != YamlNode::Kind::empty) return false;
    const std::string& source = sources.text(key.span.file);
    const std::size_t next = source.find_first_not_of(" \t\n", key.span.end);
    return next == std::string::npos || source[next] != ':';
}

void fill_list(YamlNode& list, std::span<YamlNode* const> children, const Sources& sources, Diagnostics& diagnostics) {
    Span mended;
    for (YamlNode* item : children) {
        if (starts_within(*item, mended)) continue;
        if (const auto meant = list.flow ? cut_at_comma(sources, *item) : std::nullopt) {
            mend_cut(*item, mended = *meant, sources, diagnostics);
        }
        list.items.push_back(item);
    }
}

std::vector<YamlEntry> written_entries(const YamlNode& map, std::span<YamlNode* const> children, const Sources& sources,
                                       Diagnostics& diagnostics) {
    std::vector<YamlEntry> entries;
    Span mended;
    for (std::size_t i = 0; i + 1 < children.size(); i += 2) {
        YamlNode& value = *children[i + 1];
        if (starts_within(*children[i], mended)) continue;
        entries.push_back({children[i], &value});
        if (!map.flow || !value.plain || !starts_within(value, map.span)) continue;

        Span meant = cut_at_comma(sources, value).value_or(value.span);
        for (std::size_t next = i + 2; next + 1 < children.size(); next += 2) {
            const YamlNode& key = *children[next];
            if (starts_within(key, meant)) continue;
            if (key.span.begin < meant.end || !is_stray_key(key, *children[next + 1], sources)) break;
            meant.end = key.span.end;
        }
        if (meant != value.span) mend_cut(value, mended = meant, sources, diagnostics);
    }
    return entries;
}

// A key keeps the place where it first appears. A written value wins over merged ones, and of those the first.
class MapFiller {
public:
    MapFiller(YamlNode& map, Diagnostics& diagnostics) : map_(map), diagnostics_(diagnostics) {}

    void add(const YamlEntry& entry) {
        const YamlNode& key = *entry.key;
        if (key.kind == YamlNode::Kind::invalid) return;
        if (!key.is_scalar()) {
            diagnostics_.error(key.span, "a key must be a name", "if this is text, put it in quotes");
            return;
        }
        Slot& slot = slots_[key.text()];
        if (slot.written != nullptr) {
            diagnostics_.add({Severity::error,
                              key.span,
                              fmt::format("the key '{}' is repeated", key.text()),
                              key.text() == "<<" ? "merge several with <<: [*a, *b]" : "remove one, or join the two",
                              {{slot.written->span, "it first appears here"}}});
            return;
        }
        slot.written = &key;
        if (key.plain && key.text() == "<<") {
            if (!entry.value->is_list()) merge(*entry.value, key.span);
            for (const YamlNode* item : entry.value->items) merge(*item, key.span);
        } else if (slot.place) {
            map_.entries[*slot.place] = entry;
        } else {
            append(slot, entry);
        }
    }

private:
    struct Slot {
        const YamlNode* written = nullptr;
        std::optional<std::size_t> place;
    };

    void append(Slot& slot, const YamlEntry& entry) {
        slot.place = map_.entries.size();
        map_.entries.push_back(entry);
    }

    void merge(const YamlNode& other, Span where) {
        if (!other.is_map() && other.kind != YamlNode::Kind::invalid) {
            diagnostics_.error(where, "'<<' merges only maps", "give it the alias of one: <<: *name");
        }
        for (const YamlEntry& entry : other.entries) {
            if (Slot& slot = slots_[entry.key->text()]; !slot.place) append(slot, entry);
        }
    }

    YamlNode& map_;
    Diagnostics& diagnostics_;
    std::unordered_map<std::string_view, Slot> slots_;
};

}  // namespace

void fill_collection(YamlNode& collection, std::span<YamlNode* const> children, const Sources& sources,
                     Diagnostics& diagnostics) {
    if (collection.is_list()) {
        fill_list(collection, children, sources, diagnostics);
        return;
    }
    const std::vector<YamlEntry> entries = written_entries(collection, children, sources, diagnostics);
    MapFiller filler(collection, diagnostics);
    for (const YamlEntry& entry : entries) filler.add(entry);
}

}  // namespace cbp::syntax
