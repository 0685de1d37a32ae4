// What a jump can name: a node, or a group of nodes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "yarn/ast.hpp"

namespace cbp::yarn {

struct Title {
    std::string name;
    std::vector<const Node*> nodes;

    bool is_group() const { return !nodes.front()->when.empty(); }
    Span span() const { return nodes.front()->title.span; }
};

// In the order of the files. It points into the script.
class Titles {
public:
    explicit Titles(const Script& script);

    const std::vector<Title>& all() const { return titles_; }
    const Title* find(const std::string& name) const;
    std::string suggest(const std::string& name, const Diagnostics& so_far) const;
    // `Start`, or else the first.
    const Title& usual_start() const;
    // Those that a game's own code must start: what nothing else leads to, and the first of a loop that nothing enters.
    std::vector<const Title*> entries() const;

private:
    std::vector<Title> titles_;
    std::map<std::string, std::size_t> numbers_;
};

// With its subtitle, if it is one of a group.
std::string full_name(const Node& node);

}  // namespace cbp::yarn
