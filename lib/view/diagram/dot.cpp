// One Graphviz digraph, in which each diagram and each state that has children is a cluster.
#include <fmt/format.h>

#include "view/diagram/text_writer.hpp"
#include "view/text.hpp"

namespace cbp::view {
namespace {

using Shape = Diagram::Node::Shape;

// Wrapped, and without its quotes.
std::string dot_text(std::string_view text) {
    std::string result;
    for (const std::string& line : wrapped(printable(text), 32, 8)) {
        if (!result.empty()) result += "\\n";
        for (const char byte : line) {
            if (byte == '"' || byte == '\\') result += '\\';
            result += byte;
            if (byte == '&') result += "amp;";
        }
    }
    return result;
}

class Writer : public TextWriter {
public:
    using TextWriter::TextWriter;

    void write() {
        write_node(0, 1);
        for (const Diagram::Edge& edge : diagram_.edges) {
            const bool stays = edge.to == Diagram::Edge::nowhere;
            const int to = stays ? edge.from : edge.to;
            std::string style = stays ? ", arrowhead=none" : "";
            if (edge.count == 0U) style += R"(, style=dashed, color="#b4430a")";
            if (has_children(edge.from) && !is_within(to, edge.from)) style += ", ltail=cluster_" + id(edge.from);
            if (has_children(to) && !is_within(edge.from, to)) style += ", lhead=cluster_" + id(to);
            line(1, fmt::format("{} -> {} [label=\"{}\"{}];", id(edge.from), id(to),
                                counted(dot_text(edge.label), edge.count), style));
        }
    }

private:
    bool is_within(int node, int ancestor) const {
        while (node > ancestor) node = diagram_.nodes[node].parent;
        return node == ancestor;
    }

    void write_node(int place, std::size_t depth) {
        const Diagram::Node& node = diagram_.nodes[place];
        std::string label = place == 0 ? dot_text(diagram_.title()) : counted(dot_text(node.name), node.count);
        if (!node.note.empty()) label += "\\n" + dot_text(node.note);
        if (has_children(place)) {
            line(depth, fmt::format("subgraph cluster_{} {{", id(place)));
            line(depth + 1, fmt::format(R"(label="{}"; style="{}";)", label,
                                        node.shape == Shape::parallel ? "rounded,dashed" : "rounded"));
            // An arrow needs a node to end on, even if it is cut off at the cluster's border.
            line(depth + 1, id(place) + " [shape=point, style=invis];");
            for (const int child : children_[place]) write_node(child, depth + 1);
            line(depth, "}");
        } else {
            std::string style = node.shape == Shape::marker ? ", shape=ellipse" : "";
            if (node.count) style += *node.count == 0 ? R"(, fillcolor="#fde3d3")" : R"(, fillcolor="#d7e8fa")";
            line(depth, fmt::format("{} [label=\"{}\"{}];", id(place), label, style));
        }
        if (!node.initial) return;
        line(depth, id(place) + "_initial [shape=point, width=0.12, fillcolor=black];");
        line(depth, fmt::format("{0}_initial -> {0}{1};", id(place),
                                has_children(place) ? " [lhead=cluster_" + id(place) + "]" : ""));
    }
};

}  // namespace

std::string to_dot(std::span<const Diagram> diagrams) {
    std::string out = R"(digraph scenario {
    graph [compound=true, fontname=Helvetica, labeljust=l];
    node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica];
    edge [fontname=Helvetica, fontsize=10];
)";
    for (std::size_t number = 0; number < diagrams.size(); ++number) Writer(diagrams[number], number, out).write();
    return out + "}\n";
}

}  // namespace cbp::view
