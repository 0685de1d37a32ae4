#include "view/diagram/layout.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"

namespace cbp::view {
namespace {

constexpr double slack = 0.01;

Diagram random_diagram(std::uint64_t seed) {
    const auto below = [&](int limit) { return static_cast<int>((seed = random::mix(seed + 1)) % limit); };
    Diagram diagram{.nodes = {{.parent = -1}}};
    const int count = 2 + below(14);
    for (int node = 1; node < count; ++node) {
        diagram.nodes.push_back({.name = std::string(1 + below(12), 'n'),
                                 .parent = below(2) == 0 ? 0 : below(node),
                                 .initial = below(4) == 0});
    }
    for (int left = below(25); left > 0; --left)
        diagram.edges.push_back({1 + below(count - 1), 1 + below(count - 1), std::string(below(2) * below(30), 'e')});
    return diagram;
}

bool is_inside(Point point, const Layout::Box& box, double inset) {
    return point.x > box.corner.x + inset && point.x < box.corner.x + box.width - inset &&
           point.y > box.corner.y + inset && point.y < box.corner.y + box.height - inset;
}

bool overlap(const Layout::Box& a, const Layout::Box& b) {
    return a.corner.x + slack < b.corner.x + b.width && b.corner.x + slack < a.corner.x + a.width &&
           a.corner.y + slack < b.corner.y + b.height && b.corner.y + slack < a.corner.y + a.height;
}

bool holds(const Diagram& diagram, int ancestor, int node) {
    while (node > ancestor) node = diagram.nodes[node].parent;
    return node == ancestor;
}

class RandomLayout : public testing::TestWithParam<std::uint64_t> {
protected:
    const Diagram diagram = random_diagram(GetParam());
    const Captions captions{diagram};
    const Layout layout = lay_out(diagram, captions);
    const int count = static_cast<int>(diagram.nodes.size());
};

TEST_P(RandomLayout, BoxesNestAndSiblingsStayApart) {
    for (int node = 1; node < count; ++node) {
        const auto [corner, width, height] = layout.boxes[node];
        const Layout::Box& parent = layout.boxes[diagram.nodes[node].parent];
        EXPECT_TRUE(is_inside(corner, parent, 0) && is_inside({corner.x + width, corner.y + height}, parent, 0));
        for (int other = 1; other < node; ++other)
            EXPECT_EQ(overlap(layout.boxes[other], layout.boxes[node]), holds(diagram, other, node));
    }
}

TEST_P(RandomLayout, ArrowsJoinTheirEndsAndKeepOutOfOtherBoxes) {
    for (std::size_t place = 0; place < diagram.edges.size(); ++place) {
        const Diagram::Edge& edge = diagram.edges[place];
        if (!is_arrow(edge)) continue;
        const std::vector<Point>& points = layout.arrows[place].points;
        for (const auto& [point, node] : {std::pair{points.front(), edge.from}, {points.back(), edge.to}})
            EXPECT_TRUE(is_inside(point, layout.boxes[node], -slack) && !is_inside(point, layout.boxes[node], slack));
        for (int node = 1; node < count; ++node) {
            if (holds(diagram, node, edge.from) || holds(diagram, node, edge.to)) continue;
            for (std::size_t at = 1; at < points.size(); ++at) {
                const Point from = points[at - 1];
                const Point to = points[at];
                const Layout::Box swept{
                    {std::min(from.x, to.x), std::min(from.y, to.y)}, std::abs(to.x - from.x), std::abs(to.y - from.y)};
                EXPECT_FALSE(overlap(swept, layout.boxes[node])) << "edge " << place << " crosses node " << node;
            }
        }
    }
}

TEST_P(RandomLayout, LabelsDoNotCoverEachOther) {
    std::vector<Layout::Box> labels;
    for (std::size_t place = 0; place < diagram.edges.size(); ++place) {
        const Caption& label = captions.labels[place];
        if (label.lines.empty()) continue;
        const Point middle = layout.arrows[place].label;
        const Layout::Box box{
            {middle.x - label.width() / 2, middle.y - label.height() / 2}, label.width(), label.height()};
        for (const Layout::Box& other : labels) EXPECT_FALSE(overlap(box, other));
        labels.push_back(box);
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomLayout, testing::Range<std::uint64_t>(0, 100));

}  // namespace
}  // namespace cbp::view
