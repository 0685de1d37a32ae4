#include "model/name_table.hpp"

namespace cbp::model {

bool NameTable::define(const Name& name, Reader& reader) {
    if (!name) return false;
    const auto [entry, is_new] = numbers_.try_emplace(name.text, static_cast<int>(names_.size()));
    if (!is_new) {
        reader.conflict(name.span, fmt::format("the {} '{}' is defined twice", noun_, name.text), "rename one of them",
                        spans_[entry->second], "it is first defined here");
        return false;
    }
    names_.push_back(name.text);
    spans_.push_back(name.span);
    return true;
}

bool NameTable::is_free(const Name& name, Reader& reader) const {
    const int number = find(name.text);
    if (number < 0) return true;
    reader.conflict(name.span, fmt::format("the name '{}' is taken", name.text), "rename one of them", spans_[number],
                    fmt::format("the {} of that name is defined here", noun_));
    return false;
}

int NameTable::find(const std::string& name) const {
    const auto found = numbers_.find(name);
    return found == numbers_.end() ? -1 : found->second;
}

int NameTable::resolve(const Name& name, Reader& reader) const {
    const int number = find(name.text);
    if (number < 0 && name) {
        reader.error(name.span, fmt::format("unknown {} '{}'", noun_, name.text),
                     names_.empty() ? fmt::format("no {} is defined", noun_) : reader.suggest(name.text, names_));
    }
    return number;
}

}  // namespace cbp::model
