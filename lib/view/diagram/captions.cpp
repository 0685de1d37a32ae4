#include "view/diagram/captions.hpp"

#include <algorithm>

#include "view/text.hpp"

namespace cbp::view {
namespace {

constexpr std::size_t name_columns = 40;
constexpr std::size_t label_columns = 22;
constexpr std::size_t note_columns = 26;
constexpr std::size_t most_lines = 3;

// The count survives, however much of the text is cut.
Caption caption_of(const std::string& text, Count count, std::size_t columns, int edge) {
    // A long name is better whole than narrow.
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find(' ', start), text.size());
        columns = std::max(columns, std::min(columns_of(text.substr(start, end - start)), name_columns));
    }
    Caption caption{wrapped(printable(text), columns, most_lines), edge};
    if (count && caption.lines.empty()) caption.lines.emplace_back();
    if (count) caption.lines.back() = counted(caption.lines.back(), count);
    return caption;
}

}  // namespace

double Caption::width() const {
    std::size_t columns = 0;
    for (const std::string& line : lines) columns = std::max(columns, columns_of(line));
    return static_cast<double>(columns) * column_width;
}

double Heading::width() const {
    double widest = static_cast<double>(columns_of(name)) * name_column_width;
    if (!count.empty()) widest += static_cast<double>(columns_of(count) + 1) * Caption::column_width;
    for (const Caption& caption : captions) widest = std::max(widest, caption.width());
    return widest + 2 * padding;
}

double Heading::height() const {
    double total = name_height + (captions.empty() ? 0 : padding / 2);
    for (const Caption& caption : captions) total += caption.height();
    return total;
}

Captions::Captions(const Diagram& diagram) : labels(diagram.edges.size()) {
    for (const Diagram::Node& node : diagram.nodes) {
        Heading& heading = headings.emplace_back(Heading{clipped(node.name, name_columns), counted("", node.count)});
        if (!node.note.empty()) heading.captions.push_back(caption_of(node.note, {}, note_columns, -1));
    }
    for (int place = 0; place < static_cast<int>(diagram.edges.size()); ++place) {
        const Diagram::Edge& edge = diagram.edges[place];
        if (is_arrow(edge)) {
            labels[place] = caption_of(edge.label, edge.count, label_columns, place);
        } else {
            const std::string text = (edge.to == edge.from ? "↻ " : "• ") + edge.label;
            headings[edge.from].captions.push_back(caption_of(text, edge.count, note_columns, place));
        }
    }
}

}  // namespace cbp::view
