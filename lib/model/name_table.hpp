// The names of one kind of thing, numbered in the order of their definitions.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "model/reader.hpp"

namespace cbp::model {

class NameTable {
public:
    explicit NameTable(std::string noun) : noun_(std::move(noun)) {}

    // False if the name is empty, or is taken, which is reported.
    bool define(const Name& name, Reader& reader);
    // Reports a name for something else that is taken here.
    bool is_free(const Name& name, Reader& reader) const;

    // Both give -1 for an unknown name; `resolve` reports it.
    int find(const std::string& name) const;
    int resolve(const Name& name, Reader& reader) const;

    const std::vector<std::string>& names() const { return names_; }

private:
    std::string noun_;
    std::unordered_map<std::string, int> numbers_;
    std::vector<std::string> names_;
    std::vector<Span> spans_;
};

}  // namespace cbp::model
