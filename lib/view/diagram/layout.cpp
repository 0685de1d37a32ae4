// Each node with children is laid out by itself, innermost first. Its rows alternate: the ports in its top border,
// labels, the children of rank 0, labels, and so on to the ports in its bottom border. An arrow is a strand in each
// node that it passes through, and has an item in each row on its way.
#include "view/diagram/layout.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "view/diagram/ranks.hpp"
#include "view/diagram/rows.hpp"

namespace cbp::view {
namespace {

constexpr double margin = 12;       // inside a border
constexpr double arrow_gap = 12;    // between arrows that meet one side of a box
constexpr double least_gap = 14;    // between rows
constexpr double widest_gap = 44;   // where arrows run far sideways
constexpr double gap_slope = 0.14;  // of the gap, to how far they run
constexpr int border = -1;

struct Strand {
    int route = 0;
    int upper = border;  // a child, or a port
    int lower = border;
    std::vector<int> items;
    int label = -1;  // item
    std::vector<double> xs;
    std::vector<Point> points;  // within the node
};

class Placer {
public:
    Placer(const Diagram& diagram, const Captions& captions)
        : diagram_(diagram),
          captions_(captions),
          ranking_(diagram),
          children_(diagram.children()),
          strands_(diagram.nodes.size()),
          items_(diagram.nodes.size()),
          layout_{std::vector<Layout::Box>(diagram.nodes.size()), std::vector<Layout::Arrow>(diagram.edges.size())} {}

    Layout finish() {
        for (int route = 0; route < static_cast<int>(ranking_.routes.size()); ++route) cut_into_strands(route);
        const auto count = static_cast<int>(diagram_.nodes.size());
        for (int node = count - 1; node >= 0; --node) {
            size_for_heading(node);
            if (!children_[node].empty()) fill(node);
        }
        for (int node = 1; node < count; ++node) move_into(diagram_.nodes[node].parent, layout_.boxes[node].corner);
        for (int route = 0; route < static_cast<int>(ranking_.routes.size()); ++route) join_strands(route);
        return std::move(layout_);
    }

private:
    void cut_into_strands(int id) {
        const Route& route = ranking_.routes[id];
        strands_[route.within][id] = {id, route.upper.empty() ? border : route.upper[0], route.lower[0]};
        for (std::size_t at = 1; at < route.upper.size(); ++at)
            strands_[route.upper[at - 1]][id] = {id, route.upper[at], border};
        for (std::size_t at = 1; at < route.lower.size(); ++at)
            strands_[route.lower[at - 1]][id] = {id, border, route.lower[at]};
    }

    void size_for_heading(int node) {
        if (node == 0) return;
        double leaving = 0;
        double entering = 0;
        for (const auto& [route, strand] : strands_[diagram_.nodes[node].parent]) {
            leaving += strand.upper == node ? 1 : 0;
            entering += strand.lower == node ? 1 : 0;
        }
        const Heading& heading = captions_.headings[node];
        layout_.boxes[node].width = std::max(heading.width(), (std::max(leaving, entering) + 1) * arrow_gap);
        layout_.boxes[node].height = heading.height();
    }

    double mark_width(int node) const { return diagram_.nodes[node].initial ? Layout::initial_mark_width : 0; }

    // Where the route passes through a child's border, from its left edge. Nothing if it ends there.
    std::optional<double> port(int child, int route, bool at_top) const {
        const auto inner = strands_[child].find(route);
        if (inner == strands_[child].end()) return std::nullopt;
        return at_top ? inner->second.xs.front() : inner->second.xs.back();
    }

    Rows::End end_on(int child, int route, bool at_top) const {
        const double half = layout_.boxes[child].width / 2;
        return {items_[child], port(child, route, at_top).value_or(half) - half + mark_width(child) / 2};
    }

    void thread(Rows& rows, int node, Strand& strand) const {
        const Route& route = ranking_.routes[strand.route];
        const Caption& label = captions_.labels[route.edge];
        const int first = strand.upper == border ? 0 : rows[items_[strand.upper]].row;
        const int last = strand.lower == border ? rows.count() - 1 : rows[items_[strand.lower]].row;
        const int label_row = route.within != node || label.lines.empty() ? -1 : route.reversed ? last - 1 : first + 1;
        Rows::End above;
        for (int row = first; row <= last; ++row) {
            Rows::End here;
            if (row == first && strand.upper != border) {
                here = end_on(strand.upper, strand.route, false);
            } else if (row == last && strand.lower != border) {
                here = end_on(strand.lower, strand.route, true);
            } else if (row == label_row) {
                constexpr double around = 2 * Layout::label_padding;
                here.item = strand.label = rows.add(row, label.width() + around, label.height() + around, true);
            } else {
                here.item = rows.add(row, 0, 0, true);
            }
            if (row > first) rows.link(above, here);
            strand.items.push_back(here.item);
            above = here;
        }
    }

    void fill(int node) {
        int ranks = 0;
        for (const int child : children_[node]) ranks = std::max(ranks, ranking_.ranks[child] + 1);
        Rows rows(2 * ranks + 3);
        for (const int child : children_[node]) {
            const Layout::Box& box = layout_.boxes[child];
            items_[child] = rows.add(2 * ranking_.ranks[child] + 2, box.width + mark_width(child), box.height, false);
        }
        for (auto& [route, strand] : strands_[node]) thread(rows, node, strand);
        rows.arrange();
        set_across(rows, node);
        for (const int child : children_[node]) {
            for (const bool at_top : {true, false}) fasten(node, child, at_top);
        }
        set_down(rows, node);
    }

    void set_across(Rows& rows, int node) {
        Layout::Box& box = layout_.boxes[node];
        // Arrows come in to the right of the heading.
        double free = node == 0 ? 0 : captions_.headings[node].width() - margin;
        for (const int item : rows.row(0)) {
            rows[item].x = std::max(rows[item].x, free);
            free = rows[item].x + arrow_gap;
        }
        for (int row = 0; row < rows.count(); ++row) {
            for (const int item : rows.row(row)) {
                rows[item].x += margin;
                box.width = std::max(box.width, rows[item].x + rows[item].width / 2 + margin);
            }
        }
        for (const int child : children_[node]) {
            const Rows::Item& item = rows[items_[child]];
            layout_.boxes[child].corner.x = item.x - item.width / 2 + mark_width(child);
        }
        for (auto& [route, strand] : strands_[node]) {
            for (const int item : strand.items) strand.xs.push_back(rows[item].x);
        }
    }

    // Gives the arrows that meet one side of a child their places on it, each as near as can be to where it heads.
    void fasten(int node, int child, bool at_top) {
        const Layout::Box& box = layout_.boxes[child];
        std::vector<double> taken;
        std::vector<std::pair<double, int>> loose;
        const auto end_of = [&](int route) -> double& {
            std::vector<double>& xs = strands_[node][route].xs;
            return at_top ? xs.back() : xs.front();
        };
        for (const auto& [route, strand] : strands_[node]) {
            if ((at_top ? strand.lower : strand.upper) != child) continue;
            if (const std::optional<double> x = port(child, route, at_top))
                taken.push_back(end_of(route) = box.corner.x + *x);
            else
                loose.emplace_back(strand.xs[at_top ? strand.xs.size() - 2 : 1], route);
        }
        std::ranges::sort(loose);
        std::ranges::sort(taken);
        std::vector<double> xs(loose.size());
        std::ranges::transform(loose, xs.begin(), &std::pair<double, int>::first);
        xs = spread(xs, std::vector(xs.size(), arrow_gap));
        for (std::size_t at = 0; at < xs.size(); ++at) {
            const double least = box.corner.x + static_cast<double>(at + 1) * arrow_gap;
            const double most = box.corner.x + box.width - static_cast<double>(xs.size() - at) * arrow_gap;
            double x = std::min(std::max(xs[at], least), most);
            for (const double other : taken) {
                if (std::abs(x - other) < arrow_gap / 2) x = other + (x < other ? -arrow_gap : arrow_gap) / 2;
            }
            end_of(loose[at].second) = x;
        }
    }

    void set_down(Rows& rows, int node) {
        std::vector<double> heights(rows.count());
        for (int row = 0; row < rows.count(); ++row) {
            for (const int item : rows.row(row)) heights[row] = std::max(heights[row], rows[item].height);
        }
        // Arrows need not stop in a row of labels that has none.
        const auto is_skipped = [&](int row) { return row % 2 == 1 && heights[row] == 0; };
        std::vector<double> gaps(rows.count());
        for (const auto& [route, strand] : strands_[node]) {
            double x = strand.xs[0];
            for (std::size_t at = 1; at < strand.items.size(); ++at) {
                const int row = rows[strand.items[at]].row;
                if (is_skipped(row)) continue;
                const double sideways = std::abs(strand.xs[at] - std::exchange(x, strand.xs[at]));
                const double least = least_gap * (is_skipped(row - 1) ? 1.6 : 1);
                gaps[row] = std::max(gaps[row], std::min(least + sideways * gap_slope, widest_gap));
            }
        }
        gaps.back() = std::max(gaps.back(), margin);
        std::vector<double> tops(rows.count());
        double y = node == 0 ? margin : layout_.boxes[node].height;
        for (int row = 0; row < rows.count(); ++row) {
            tops[row] = y + gaps[row];
            y = tops[row] + heights[row];
        }
        layout_.boxes[node].height = y;
        for (const int child : children_[node]) layout_.boxes[child].corner.y = tops[rows[items_[child]].row];

        for (auto& [route, strand] : strands_[node]) {
            for (std::size_t at = 0; at < strand.items.size(); ++at) {
                const Rows::Item& item = rows[strand.items[at]];
                if (is_skipped(item.row)) continue;
                const double x = strand.xs[at];
                const double top = tops[item.row];
                strand.points.push_back({x, at == 0 ? top + item.height : top});
                if (at + 1 < strand.items.size()) strand.points.push_back({x, top + heights[item.row]});
                if (strand.items[at] == strand.label)
                    layout_.arrows[ranking_.routes[route].edge].label = {x, top + heights[item.row] / 2};
            }
        }
    }

    void move_into(int node, Point& point) const {
        point.x += layout_.boxes[node].corner.x;
        point.y += layout_.boxes[node].corner.y;
    }

    void join_strands(int id) {
        const Route& route = ranking_.routes[id];
        Layout::Arrow& arrow = layout_.arrows[route.edge];
        std::vector<int> nodes(route.upper.rbegin(), route.upper.rend());
        nodes.push_back(route.within);
        nodes.insert(nodes.end(), route.lower.begin(), route.lower.end());
        for (const int node : nodes) {
            const auto strand = strands_[node].find(id);
            if (strand == strands_[node].end()) continue;
            for (const Point point : strand->second.points) move_into(node, arrow.points.emplace_back(point));
        }
        if (route.upper.empty()) arrow.points.front().y = layout_.boxes[route.within].corner.y;
        if (route.reversed) std::ranges::reverse(arrow.points);
        move_into(route.within, arrow.label);
    }

    const Diagram& diagram_;
    const Captions& captions_;
    Ranking ranking_;
    std::vector<std::vector<int>> children_;
    std::vector<std::map<int, Strand>> strands_;  // by node and route
    std::vector<int> items_;                      // of each node, in its parent's rows
    Layout layout_;
};

}  // namespace

Layout lay_out(const Diagram& diagram, const Captions& captions) { return Placer(diagram, captions).finish(); }

}  // namespace cbp::view
