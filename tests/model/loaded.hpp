// Loads a scenario for a test.
#pragma once

#include <string>
#include <vector>

#include "model/document.hpp"

namespace cbp::model {

struct Loaded {
    explicit Loaded(const std::optional<std::string>& text, const std::vector<Override>& overrides = {},
                    const std::string& path = "game.yaml")
        : document(Document::read(path, text, sources, diagnostics)) {
        if (document) scenario = document->build(nullptr, overrides, sources, diagnostics);
    }

    Scenario test(std::size_t number) {
        return document->build(&document->tests().at(number), {}, sources, diagnostics);
    }

    // A line for each diagnostic: `line: message`.
    std::string messages() const {
        std::string all;
        for (const Diagnostic& one : diagnostics.sorted()) {
            all += (all.empty() ? "" : "\n") + std::to_string(sources.locate(one.span).line) + ": " + one.message;
        }
        return all;
    }

    std::string rendered() const {
        std::string all;
        for (const Diagnostic& one : diagnostics.sorted()) all += render(one, sources);
        return all;
    }

    Sources sources;
    Diagnostics diagnostics;
    std::optional<Document> document;
    Scenario scenario;
};

inline std::string errors(const std::string& text) { return Loaded(text).messages(); }

// `name=value` for each, parted by spaces.
template <class List>
std::string values(const List& list) {
    std::string all;
    for (const auto& item : list) all += (all.empty() ? "" : " ") + item.name.text + '=' + syntax::to_text(*item.value);
    return all;
}

}  // namespace cbp::model
