// A binary tree of bounding boxes over bodies, quick enough to build afresh every tick.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "space/body.hpp"
#include "space/bounds.hpp"

namespace cbp::space {

class BodyTree {
public:
    static constexpr std::uint32_t leaf_size = 12;

    struct Node {
        Bounds bounds;
        std::uint32_t first = 0;   // a leaf's first slot, or one child
        std::uint32_t second = 0;  // the slot after a leaf's last, or the other child
        bool is_leaf = false;
    };

    // Bodies whose centre is not finite are left out.
    void build(std::span<const Body> bodies);

    const Node& root() const { return nodes_.back(); }
    const Node& node(std::uint32_t id) const { return nodes_[id]; }
    std::uint32_t body_in(std::uint32_t slot) const { return order_[slot]; }
    // If two bodies touch, these overlap, whatever was rounded on the way.
    const Bounds& bounds_in(std::uint32_t slot) const { return bounds_[slot]; }

private:
    struct Slots {
        std::uint32_t begin = 0;
        std::uint32_t end = 0;

        std::uint32_t size() const { return end - begin; }
    };

    // Each of these adds a subtree and returns its root, which is the last node that it adds.
    std::uint32_t split_by_size(Slots slots, int depth);
    std::uint32_t split_by_place(Slots slots, int depth);
    std::uint32_t split_buckets(std::size_t first, std::size_t count, int depth);
    std::uint32_t split_at_median(Slots slots);
    std::uint32_t add_leaf(Slots slots);
    std::uint32_t add_parent(std::uint32_t first, std::uint32_t second);

    std::span<std::uint32_t> bodies_in(Slots slots) { return {order_.data() + slots.begin, slots.size()}; }

    std::span<const Body> bodies_;
    std::vector<Node> nodes_;
    std::vector<std::uint32_t> order_;
    std::vector<Bounds> bounds_;

    std::vector<std::uint32_t> bucket_starts_;  // a stack: the buckets of each sort in progress
    std::vector<std::uint32_t> buckets_;
    std::vector<std::uint32_t> unsorted_;
    std::vector<std::uint32_t> curve_tables_;
};

}  // namespace cbp::space
