// One `stateDiagram-v2`, in which each diagram is a composite state.
#include <fmt/format.h>

#include "view/diagram/text_writer.hpp"
#include "view/text.hpp"

namespace cbp::view {
namespace {

// Mermaid has no quoting, only entity codes. It also takes `direction` and a space for a statement, wherever it is.
std::string mermaid_text(std::string_view text) {
    std::string result;
    for (const char byte : printable(text)) {
        const bool is_syntax = std::string_view("\"#$%&*:;<>[\\]`{|}~").find(byte) != std::string_view::npos;
        if (is_syntax || (byte == ' ' && result.ends_with("direction")))
            result += fmt::format("#{};", static_cast<int>(byte));
        else
            result += byte;
    }
    return result;
}

class Writer : public TextWriter {
public:
    using TextWriter::TextWriter;

    void write() {
        write_node(0, 1);
        // Naming a state within another's braces would move it there, so the arrows stay outside.
        for (const Diagram::Edge& edge : diagram_.edges) {
            const bool stays = edge.to == Diagram::Edge::nowhere;
            const std::string label = counted(stays ? edge.label + " (stays)" : edge.label, edge.count);
            line(1, fmt::format("{} --> {}{}", id(edge.from), id(stays ? edge.from : edge.to),
                                label.empty() ? "" : " : " + mermaid_text(label)));
        }
        for (int node = 1; node < static_cast<int>(diagram_.nodes.size()); ++node) {
            const Count count = diagram_.nodes[node].count;
            if (count && !has_children(node))
                line(1, fmt::format("class {} {}", id(node), *count == 0 ? "never" : "reached"));
        }
    }

private:
    void write_node(int place, std::size_t depth) {
        const Diagram::Node& node = diagram_.nodes[place];
        std::string label = mermaid_text(place == 0 ? diagram_.title() : counted(node.name, node.count));
        if (!node.note.empty()) label += "<br>" + mermaid_text(clipped(node.note, 60));
        line(depth, fmt::format("state \"{}\" as {}", label, id(place)));
        if (node.initial) line(depth, "[*] --> " + id(place));
        if (!has_children(place)) return;
        line(depth, fmt::format("state {} {{", id(place)));
        for (const int child : children_[place]) {
            if (node.shape == Diagram::Node::Shape::parallel && child != children_[place].front())
                line(depth + 1, "--");
            write_node(child, depth + 1);
        }
        line(depth, "}");
    }
};

}  // namespace

std::string to_mermaid(std::span<const Diagram> diagrams) {
    std::string body;
    for (std::size_t number = 0; number < diagrams.size(); ++number) Writer(diagrams[number], number, body).write();
    const char* classes =
        "    classDef reached fill:#d7e8fa,color:#111\n"
        "    classDef never fill:#fde3d3,color:#111,stroke:#b4430a,stroke-dasharray:4\n";
    return fmt::format("stateDiagram-v2\n{}{}", body.find("\n    class ") == std::string::npos ? "" : classes, body);
}

}  // namespace cbp::view
