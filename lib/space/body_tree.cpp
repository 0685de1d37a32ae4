// Bodies are first parted by size, so that a large one does not swell the boxes of its small neighbours. Each part is
// then sorted into buckets along a Z-order curve by counting, and halving the buckets gives the tree. A bucket that is
// still full (a cluster, or everything but an outlier) is sorted again within its own bounds.
#include "space/body_tree.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace cbp::space {
namespace {

constexpr std::array<double Vec3::*, 3> axes{&Vec3::x, &Vec3::y, &Vec3::z};

constexpr int most_size_classes = 16;
constexpr double size_class_ratio = 4;
constexpr int most_bucket_bits = 16;
constexpr std::uint32_t prefetch_distance = 24;
// Places spread over many orders of magnitude shed few bodies a sort. Medians are slower but always halve.
constexpr int most_nested_sorts = 6;

Vec3 half_extent(const Body& body) {
    const double x = std::abs(body.half_size.x);
    return body.is_box ? Vec3{x, std::abs(body.half_size.y), std::abs(body.half_size.z)} : Vec3{x, x, x};
}

// Never NaN, which could not be sorted.
double size_of(const Body& body) {
    const Vec3 half = half_extent(body);
    return std::max(std::max(std::max(0.0, half.x), half.y), half.z);
}

// `touches` rounds a few times, each time by a tiny share of the sizes, and its squares can underflow or overflow.
// Rounding the corners loses nothing, since it keeps their order.
Bounds generous_bounds(const Body& body) {
    constexpr double squares_underflow = 1e-150;
    constexpr double squares_overflow = 1e150;
    constexpr Vec3 everywhere{Bounds::infinity, Bounds::infinity, Bounds::infinity};
    const Vec3 half = half_extent(body);
    const Vec3 reach = half.x + half.y + half.z < squares_overflow
                           ? half * (1 + 0x1p-40) + Vec3{squares_underflow, squares_underflow, squares_underflow}
                           : everywhere;
    return {body.centre - reach, body.centre + reach};
}

// A Z-order curve through the centres of some bodies, whose bits go to the axes that tell the bodies apart.
class Curve {
public:
    Curve(std::span<const Body> bodies, std::span<const std::uint32_t> members, int bits,
          std::vector<std::uint32_t>& tables) {
        Bounds centres;
        Vec3 half_extents;
        for (const std::uint32_t member : members) {
            centres.include(bodies[member].centre);
            half_extents = half_extents + half_extent(bodies[member]);
        }
        origin_ = centres.min;
        const Vec3 spread = centres.max - centres.min;
        const Vec3 mean_size = half_extents * (2.0 / static_cast<double>(members.size()));

        std::array<std::uint32_t, 3> masks{};
        Vec3 bucket_size = spread;
        for (int bit = bits - 1; bit >= 0; --bit) {
            const std::size_t axis = axis_to_halve(bucket_size, mean_size);
            masks[axis] |= 1U << bit;
            bucket_size.*axes[axis] /= 2;
        }

        tables.clear();
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::uint32_t steps = 1U << std::popcount(masks[axis]);
            table_starts_[axis] = tables.size();
            last_step_[axis] = steps - 1;
            scale_[axis] = spread.*axes[axis] > 0 ? steps / spread.*axes[axis] : 0;
            // Counts upwards in the bits of the mask alone.
            for (std::uint32_t step = 0, spaced = 0; step < steps; ++step) {
                tables.push_back(spaced);
                spaced = (spaced - masks[axis]) & masks[axis];
            }
        }
        tables_ = tables.data();
    }

    std::uint32_t bucket(Vec3 centre) const {
        const Vec3 offset = centre - origin_;
        return bits_for(0, offset.x) | bits_for(1, offset.y) | bits_for(2, offset.z);
    }

private:
    // The longest, but cutting finer than the bodies are long does not part them.
    static std::size_t axis_to_halve(Vec3 bucket_size, Vec3 mean_size) {
        const auto merit = [&](std::size_t axis) {
            return std::pair(bucket_size.*axes[axis] > mean_size.*axes[axis], bucket_size.*axes[axis]);
        };
        const std::size_t better = merit(1) > merit(0) ? 1 : 0;
        return merit(2) > merit(better) ? 2 : better;
    }

    std::uint32_t bits_for(std::size_t axis, double offset) const {
        // In this order, `min` also replaces the NaN that an overflowing spread gives.
        const double step = std::min(last_step_[axis], offset * scale_[axis]);
        return tables_[table_starts_[axis] + static_cast<std::uint32_t>(step)];
    }

    Vec3 origin_;
    std::array<double, 3> scale_{};
    std::array<double, 3> last_step_{};
    std::array<std::size_t, 3> table_starts_{};
    const std::uint32_t* tables_ = nullptr;
};

}  // namespace

void BodyTree::build(std::span<const Body> bodies) {
    bodies_ = bodies;
    nodes_.clear();
    order_.clear();
    for (std::uint32_t body = 0; body < bodies.size(); ++body) {
        if (is_finite(bodies[body].centre)) order_.push_back(body);
    }
    bounds_.resize(order_.size());
    buckets_.resize(order_.size());
    split_by_size({0, static_cast<std::uint32_t>(order_.size())}, 0);
}

std::uint32_t BodyTree::split_by_size(Slots slots, int depth) {
    if (slots.size() <= leaf_size || depth == most_size_classes) return split_by_place(slots, 0);
    const std::span<std::uint32_t> members = bodies_in(slots);
    std::array<double, 15> sample{};
    for (std::size_t i = 0; i < sample.size(); ++i) {
        sample[i] = size_of(bodies_[members[i * members.size() / sample.size()]]);
    }
    std::sort(sample.begin(), sample.end());
    const double limit = sample[sample.size() / 2] * size_class_ratio;
    const auto large = std::partition(members.begin(), members.end(),
                                      [&](std::uint32_t body) { return size_of(bodies_[body]) <= limit; });
    const std::uint32_t cut = slots.begin + static_cast<std::uint32_t>(large - members.begin());
    const std::uint32_t small = split_by_place({slots.begin, cut}, 0);
    return cut == slots.end ? small : add_parent(small, split_by_size({cut, slots.end}, depth + 1));
}

std::uint32_t BodyTree::split_by_place(Slots slots, int depth) {
    if (slots.size() <= leaf_size) return add_leaf(slots);
    if (depth == most_nested_sorts) return split_at_median(slots);
    const std::span<std::uint32_t> members = bodies_in(slots);
    const int bits = std::min(static_cast<int>(std::bit_width(slots.size())) - 2, most_bucket_bits);
    const Curve curve(bodies_, members, bits, curve_tables_);

    const std::size_t count = std::size_t{1} << bits;
    const std::size_t first = bucket_starts_.size();
    bucket_starts_.resize(first + count + 1, 0);
    std::uint32_t* starts = &bucket_starts_[first];
    for (std::size_t i = 0; i < members.size(); ++i) {
        buckets_[i] = curve.bucket(bodies_[members[i]].centre);
        ++starts[buckets_[i]];
    }
    // Each entry first holds its bucket's end, and has moved to its start once the bucket is filled.
    starts[0] += slots.begin;
    for (std::size_t bucket = 1; bucket <= count; ++bucket) starts[bucket] += starts[bucket - 1];
    unsorted_.assign(members.begin(), members.end());
    for (std::size_t i = members.size(); i-- > 0;) order_[--starts[buckets_[i]]] = unsorted_[i];

    const std::uint32_t root = split_buckets(first, count, depth);
    bucket_starts_.resize(first);
    return root;
}

std::uint32_t BodyTree::split_buckets(std::size_t first, std::size_t count, int depth) {
    const Slots slots{bucket_starts_[first], bucket_starts_[first + count]};
    if (slots.size() <= leaf_size) return add_leaf(slots);
    if (count == 1) return split_by_place(slots, depth + 1);
    const std::size_t half = count / 2;
    const std::uint32_t cut = bucket_starts_[first + half];
    if (cut == slots.begin) return split_buckets(first + half, half, depth);
    const std::uint32_t lower = split_buckets(first, half, depth);
    return cut == slots.end ? lower : add_parent(lower, split_buckets(first + half, half, depth));
}

std::uint32_t BodyTree::split_at_median(Slots slots) {
    if (slots.size() <= leaf_size) return add_leaf(slots);
    const std::span<std::uint32_t> members = bodies_in(slots);
    Bounds centres;
    for (const std::uint32_t member : members) centres.include(bodies_[member].centre);
    const Vec3 spread = centres.max - centres.min;
    const auto axis =
        *std::max_element(axes.begin(), axes.end(), [&](auto a, auto b) { return spread.*a < spread.*b; });
    const std::uint32_t half = slots.size() / 2;
    std::nth_element(members.begin(), members.begin() + half, members.end(), [&](std::uint32_t a, std::uint32_t b) {
        return bodies_[a].centre.*axis < bodies_[b].centre.*axis;
    });
    const std::uint32_t lower = split_at_median({slots.begin, slots.begin + half});
    return add_parent(lower, split_at_median({slots.begin + half, slots.end}));
}

std::uint32_t BodyTree::add_leaf(Slots slots) {
    Bounds all;
    for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) {
        // Leaves are made in the order of their slots, but their bodies lie all over memory.
        if (slot + prefetch_distance < order_.size()) {
            const Body& coming = bodies_[order_[slot + prefetch_distance]];
            __builtin_prefetch(&coming.centre);
            __builtin_prefetch(&coming.is_box);
        }
        const Bounds one = generous_bounds(bodies_[order_[slot]]);
        bounds_[slot] = one;
        all.include(one);
    }
    nodes_.push_back({all, slots.begin, slots.end, true});
    return static_cast<std::uint32_t>(nodes_.size() - 1);
}

std::uint32_t BodyTree::add_parent(std::uint32_t first, std::uint32_t second) {
    Bounds both = nodes_[first].bounds;
    both.include(nodes_[second].bounds);
    nodes_.push_back({both, first, second, false});
    return static_cast<std::uint32_t>(nodes_.size() - 1);
}

}  // namespace cbp::space
