#include "view/diagram/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "view/assets.hpp"
#include "view/diagram/layout.hpp"
#include "view/text.hpp"

namespace cbp::view {
namespace {

using Shape = Diagram::Node::Shape;

constexpr double head_length = 7;
constexpr double head_half_width = 3.5;
constexpr double baseline = 10.5;  // below the top of a caption's line

const char* count_class(Count count) { return !count ? "" : *count == 0 ? " never" : " reached"; }

class Painter {
public:
    Painter(const Diagram& diagram, const Sources* sources)
        : diagram_(diagram), sources_(sources), captions_(diagram), layout_(lay_out(diagram, captions_)) {}

    double width() const { return std::ceil(layout_.boxes[0].width); }
    double height() const { return std::ceil(layout_.boxes[0].height); }

    std::string paint() {
        const std::vector<std::vector<int>> children = diagram_.children();
        for (std::size_t node = 1; node < diagram_.nodes.size(); ++node) paint_node(node, !children[node].empty());
        for (std::size_t edge = 0; edge < diagram_.edges.size(); ++edge) {
            if (is_arrow(diagram_.edges[edge])) paint_arrow(edge);
        }
        return std::move(out_);
    }

private:
    template <class... Values>
    void put(fmt::format_string<Values...> format, Values&&... values) {
        fmt::format_to(std::back_inserter(out_), format, std::forward<Values>(values)...);
    }

    void open_group(const std::string& attributes, Span span, const std::string& tooltip) {
        put("<g {}", attributes);
        if (sources_ != nullptr && span.known()) put(R"( data-place="{}")", place_of(span, *sources_));
        put("><title>{}</title>", xml_text(tooltip));
    }

    void open_edge(const Diagram::Edge& edge, const char* kind) {
        const std::string target = edge.to == Diagram::Edge::nowhere ? "" : " → " + diagram_.nodes[edge.to].name;
        open_group(fmt::format(R"(class="{}{}")", kind, count_class(edge.count)), edge.span,
                   fmt::format("{}{}: {}", diagram_.nodes[edge.from].name, target, counted(edge.label, edge.count)));
    }

    void paint_lines(const Caption& caption, double x, double top) {
        for (const std::string& line : caption.lines) {
            put(R"(<text x="{:.1f}" y="{:.1f}">{}</text>)", x, top + baseline, xml_text(line));
            top += Caption::line_height;
        }
    }

    void paint_node(std::size_t place, bool has_children) {
        const Diagram::Node& node = diagram_.nodes[place];
        const Heading& heading = captions_.headings[place];
        const auto [corner, width, height] = layout_.boxes[place];
        const bool is_region = diagram_.nodes[node.parent].shape == Shape::parallel;
        const char* kind = node.shape == Shape::marker ? "marker" : has_children ? "group" : "leaf";
        open_group(fmt::format(R"(class="node {}{}{}" data-node="{}")", kind, is_region ? " region" : "",
                               count_class(node.count), place),
                   node.span, node.note.empty() ? node.name : node.name + ": " + node.note);
        put(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="{}"/>)", corner.x, corner.y, width,
            height, node.shape == Shape::marker ? 14 : 6);
        const double middle = corner.y + Heading::name_height / 2;
        if (node.initial) {
            put(R"(<path class="initial" d="M{:.1f} {:.1f}l-6-3.5v2.8h-6.1a3.5 3.5 0 1 0 0 1.4h6.1v2.8z"/>)", corner.x,
                middle);
        }
        const double left = corner.x + Heading::padding;
        put(R"(<text class="name" x="{:.1f}" y="{:.1f}">{})", left, middle + 4.5, xml_text(isolated(heading.name)));
        if (!heading.count.empty()) put(R"(<tspan class="count"> {}</tspan>)", heading.count);
        put("</text>");
        double top = corner.y + Heading::name_height - 2;
        for (const Caption& caption : heading.captions) {
            if (caption.edge >= 0) open_edge(diagram_.edges[caption.edge], "edge inner");
            paint_lines(caption, left, top);
            if (caption.edge >= 0) put("</g>");
            top += caption.height();
        }
        put("</g>\n");
    }

    void paint_arrow(std::size_t place) {
        std::vector<Point> points = layout_.arrows[place].points;
        const Point tip = points.back();
        const double back = tip.y > points.front().y ? -head_length : head_length;
        // The line stops at the base of the head.
        for (Point& point : points)
            point.y = back < 0 ? std::min(point.y, tip.y + back) : std::max(point.y, tip.y + back);

        open_edge(diagram_.edges[place], "edge");
        put(R"(<path class="line" d="M{:.1f} {:.1f})", points[0].x, points[0].y);
        for (std::size_t at = 1; at < points.size(); ++at) {
            const Point from = points[at - 1];
            const Point to = points[at];
            if (std::abs(to.x - from.x) >= 0.05)
                put("C{0:.1f} {1:.1f} {2:.1f} {1:.1f} {2:.1f} {3:.1f}", from.x, (from.y + to.y) / 2, to.x, to.y);
            else if (to.y != from.y)
                put("V{:.1f}", to.y);
        }
        put(R"("/><path class="head" d="M{:.1f} {:.1f}l{} {}h{}z"/>)", tip.x, tip.y, -head_half_width, back,
            2 * head_half_width);
        if (const Caption& label = captions_.labels[place]; !label.lines.empty()) {
            const Point middle = layout_.arrows[place].label;
            const double top = middle.y - label.height() / 2;
            const double width = label.width() + 2 * Layout::label_padding;
            put(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="4"/>)", middle.x - width / 2, top - 1,
                width, label.height() + 2);
            paint_lines(label, middle.x, top);
        }
        put("</g>\n");
    }

    const Diagram& diagram_;
    const Sources* sources_;
    Captions captions_;
    Layout layout_;
    std::string out_;
};

std::string svg(double width, double height, const std::string& content) {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" class="diagram" width="{0}" height="{1}" viewBox="0 0 {0} {1}">)"
        "\n{2}</svg>\n",
        width, height, content);
}

}  // namespace

std::string to_svg(std::span<const Diagram> diagrams) {
    constexpr double title_height = 32;
    std::string content = fmt::format("<style>\n{}{}</style>\n", asset("theme.css"), asset("diagram.css"));
    content += R"(<rect class="paper" width="100%" height="100%"/>)";
    double width = 0;
    double height = 0;
    for (const Diagram& diagram : diagrams) {
        Painter painter(diagram, nullptr);
        height += title_height;
        content += fmt::format(R"svg(<g transform="translate(0 {})"><text class="name" x="12" y="-4">{}</text>)svg"
                               "\n{}</g>\n",
                               height, xml_text(diagram.title()), painter.paint());
        const double title_width = static_cast<double>(columns_of(diagram.title()) + 3) * Heading::name_column_width;
        width = std::max({width, painter.width(), std::ceil(title_width)});
        height += painter.height();
    }
    return svg(width, height, content);
}

std::string to_svg_element(const Diagram& diagram, const Sources& sources) {
    Painter painter(diagram, &sources);
    return svg(painter.width(), painter.height(), painter.paint());
}

std::string place_of(Span span, const Sources& sources) {
    if (!span.known()) return "";
    const Location location = sources.locate(span);
    return fmt::format("{}:{}:{}", span.file, location.line, location.column);
}

}  // namespace cbp::view
