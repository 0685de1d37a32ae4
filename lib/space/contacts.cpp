#include "space/contacts.hpp"

#include <algorithm>
#include <array>

namespace cbp::space {
namespace {

using Node = BodyTree::Node;

// With no more than this on one side, trying every pair is quicker than building trees.
constexpr std::size_t few_bodies = 16;

// Without branches, which would be unpredictable.
inline bool overlap(const Bounds& a, const Bounds& b) {
    const double x = std::min(a.max.x, b.max.x) - std::max(a.min.x, b.min.x);
    const double y = std::min(a.max.y, b.max.y) - std::max(a.min.y, b.min.y);
    const double z = std::min(a.max.z, b.max.z) - std::max(a.min.z, b.min.z);
    return std::min(std::min(x, y), z) >= 0;
}

double girth(const Node& node) {
    const Vec3 size = node.bounds.max - node.bounds.min;
    return size.x + size.y + size.z;
}

struct Side {
    std::span<const Body> bodies;
    const BodyTree& tree;
};

// The slots of a leaf whose bodies may reach into some bounds.
struct Shortlist {
    Shortlist(const BodyTree& tree, std::uint32_t begin, std::uint32_t end, const Bounds& bounds) {
        for (std::uint32_t slot = begin; slot < end; ++slot) {
            slots[size] = slot;
            size += overlap(tree.bounds_in(slot), bounds) ? 1 : 0;
        }
    }

    const std::uint32_t* begin() const { return slots.data(); }
    const std::uint32_t* end() const { return slots.data() + size; }

    std::array<std::uint32_t, BodyTree::leaf_size> slots;
    std::size_t size = 0;
};

// Descends two trees together. If they are the same tree, it meets each pair once and reports it both ways.
class TreeWalk {
public:
    TreeWalk(Side seekers, Side targets, std::vector<Contact>& contacts, std::size_t most)
        : seekers_(seekers), targets_(targets), contacts_(contacts), most_(most) {}

    void run() {
        if (is_mirrored()) {
            within(seekers_.tree.root());
        } else {
            between(seekers_.tree.root(), targets_.tree.root());
        }
    }

private:
    bool is_mirrored() const { return &seekers_.tree == &targets_.tree; }

    void within(const Node& node) {
        const BodyTree& tree = seekers_.tree;
        if (contacts_.size() > most_) return;
        if (!node.is_leaf) {
            within(tree.node(node.first));
            within(tree.node(node.second));
            between(tree.node(node.first), tree.node(node.second));
            return;
        }
        for (std::uint32_t slot = node.first; slot < node.second; ++slot) {
            const std::uint32_t body = tree.body_in(slot);
            if (touches(seekers_.bodies[body], seekers_.bodies[body])) contacts_.push_back({body, body});
            for (std::uint32_t other = slot + 1; other < node.second; ++other) try_pair(slot, other);
        }
    }

    void between(const Node& seeker, const Node& target) {
        if (overlap(seeker.bounds, target.bounds)) descend(seeker, target);
    }

    void descend(const Node& seeker, const Node& target) {
        if (contacts_.size() > most_) return;
        if (seeker.is_leaf && target.is_leaf) {
            between_leaves(seeker, target);
        } else if (target.is_leaf || (!seeker.is_leaf && girth(seeker) > girth(target))) {
            between(seekers_.tree.node(seeker.first), target);
            between(seekers_.tree.node(seeker.second), target);
        } else {
            between(seeker, targets_.tree.node(target.first));
            between(seeker, targets_.tree.node(target.second));
        }
    }

    void between_leaves(const Node& seeker, const Node& target) {
        const Shortlist near_seekers(seekers_.tree, seeker.first, seeker.second, target.bounds);
        if (near_seekers.size == 0) return;
        const Shortlist near_targets(targets_.tree, target.first, target.second, seeker.bounds);
        for (const std::uint32_t seeker_slot : near_seekers) {
            for (const std::uint32_t target_slot : near_targets) try_pair(seeker_slot, target_slot);
        }
    }

    void try_pair(std::uint32_t seeker_slot, std::uint32_t target_slot) {
        if (overlap(seekers_.tree.bounds_in(seeker_slot), targets_.tree.bounds_in(target_slot))) {
            report_if_touching(seekers_.tree.body_in(seeker_slot), targets_.tree.body_in(target_slot));
        }
    }

    void report_if_touching(std::uint32_t seeker, std::uint32_t target) {
        if (!touches(seekers_.bodies[seeker], targets_.bodies[target])) return;
        contacts_.push_back({seeker, target});
        if (is_mirrored()) contacts_.push_back({target, seeker});
    }

    Side seekers_;
    Side targets_;
    std::vector<Contact>& contacts_;
    std::size_t most_;
};

void try_every_pair(std::span<const Body> seekers, std::span<const Body> targets, std::vector<Contact>& contacts,
                    std::size_t most) {
    for (std::uint32_t seeker = 0; seeker < seekers.size(); ++seeker) {
        for (std::uint32_t target = 0; target < targets.size(); ++target) {
            if (!touches(seekers[seeker], targets[target])) continue;
            contacts.push_back({seeker, target});
            if (contacts.size() > most) return;
        }
    }
}

bool are_equal(std::span<const Body> a, std::span<const Body> b) {
    return a.size() == b.size() && (a.data() == b.data() || std::equal(a.begin(), a.end(), b.begin()));
}

}  // namespace

bool ContactFinder::find(std::span<const Body> seekers, std::span<const Body> targets, std::vector<Contact>& contacts,
                         std::size_t most) {
    if (std::min(seekers.size(), targets.size()) <= few_bodies) {
        try_every_pair(seekers, targets, contacts, most);
    } else if (are_equal(seekers, targets)) {
        seeker_tree_.build(seekers);
        TreeWalk({seekers, seeker_tree_}, {seekers, seeker_tree_}, contacts, most).run();
    } else {
        seeker_tree_.build(seekers);
        target_tree_.build(targets);
        TreeWalk({seekers, seeker_tree_}, {targets, target_tree_}, contacts, most).run();
    }
    return contacts.size() <= most;
}

}  // namespace cbp::space
