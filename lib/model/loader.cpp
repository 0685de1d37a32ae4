#include "model/loader.hpp"

namespace cbp::model {

std::vector<const YamlNode*> Loader::top_values(std::string_view key) const {
    const YamlNode* own = test != nullptr ? Fields(test, keys::test)[key] : nullptr;
    std::vector<const YamlNode*> values;
    if (own == nullptr || key == "expect") {
        for (const ScenarioFile& file : files.files) {
            if (const YamlNode* value = Fields(file.tree->root, keys::scenario)[key]) values.push_back(value);
        }
    }
    if (own != nullptr) values.push_back(own);
    return values;
}

std::vector<YamlEntry> Loader::top_entries(std::string_view key) {
    std::vector<YamlEntry> all;
    for (const YamlNode* value : top_values(key)) {
        const std::span<const YamlEntry> some = entries(value, fmt::format("a map of names under '{}'", key));
        all.insert(all.end(), some.begin(), some.end());
    }
    return all;
}

std::vector<const YamlNode*> Loader::top_items(std::string_view key) {
    std::vector<const YamlNode*> all;
    for (const YamlNode* value : top_values(key)) {
        const std::vector<const YamlNode*> some = items(value);
        all.insert(all.end(), some.begin(), some.end());
    }
    return all;
}

bool Loader::is_replaced(const YamlNode& node) const {
    const ScenarioFile& main = files.files.back();
    return is_replay(*main.tree->root) && node.span.file != main.source;
}

void Loader::check_overrides(const std::vector<YamlEntry>& definitions, std::string_view noun) {
    const YamlNode& last = *definitions.back().key;
    for (const YamlEntry& earlier : definitions) {
        if (files.includes(last.span.file, earlier.key->span.file)) continue;
        conflict(last.span, fmt::format("the {} '{}' is defined twice", noun, last.text()),
                 "remove one, or settle it in a file that includes both", earlier.key->span,
                 "it is first defined here");
    }
}

}  // namespace cbp::model
