// What the writers of DOT and Mermaid share: a document of indented lines, in which every node has its own id.
#pragma once

#include <string>
#include <vector>

#include "view/diagram/diagram.hpp"

namespace cbp::view {

class TextWriter {
public:
    // `number` is the diagram's place in the document `out`.
    TextWriter(const Diagram& diagram, std::size_t number, std::string& out)
        : diagram_(diagram), children_(diagram.children()), prefix_("d" + std::to_string(number) + "_"), out_(out) {}

protected:
    std::string id(int node) const { return prefix_ + std::to_string(node); }
    bool has_children(int node) const { return !children_[node].empty(); }
    void line(std::size_t depth, const std::string& text) { out_.append(depth * 4, ' ').append(text).append("\n"); }

    const Diagram& diagram_;
    std::vector<std::vector<int>> children_;

private:
    std::string prefix_;
    std::string& out_;
};

}  // namespace cbp::view
