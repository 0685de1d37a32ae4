#pragma once

#include <initializer_list>
#include <string>
#include <utility>

namespace cbp::testing {

// A YAML value as it is being written: a scalar, or a map or list in block style. An empty one is `{}`.
class Yaml {
public:
    Yaml() = default;
    // Scalars are always quoted, which does not change their meaning. They must hold no `"`.
    Yaml(const std::string& scalar) : text_{'"' + scalar + "\"\n"} {}
    Yaml(const char* scalar) : Yaml{std::string{scalar}} {}

    static Yaml map(std::initializer_list<std::pair<std::string, Yaml>> entries) {
        Yaml result;
        for (const auto& [key, value] : entries) result.set(key, value);
        return result;
    }

    static Yaml list(std::initializer_list<Yaml> items) {
        Yaml result;
        for (const Yaml& item : items) result.add(item);
        return result;
    }

    Yaml& set(const std::string& key, const Yaml& value) {
        return append(key + (value.is_block_ ? ":\n  " : ": "), value);
    }
    Yaml& add(const Yaml& item) { return append("- ", item); }

    bool empty() const { return text_.empty(); }
    std::string text() const { return empty() ? "{}\n" : text_; }

private:
    Yaml& append(const std::string& lead, const Yaml& value) {
        is_block_ = true;
        text_ += lead;
        const std::string lines = value.text();
        for (const char& c : lines) {
            text_ += c;
            if (c == '\n' && &c != &lines.back()) text_ += "  ";
        }
        return *this;
    }

    std::string text_;
    bool is_block_ = false;
};

}  // namespace cbp::testing
