#include "space/contacts.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "space/dice.hpp"

namespace cbp::space {
namespace {

using Pairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

Body sphere(Vec3 centre, double radius) { return {centre, {radius, 0, 0}, false}; }
Body box(Vec3 centre, Vec3 half_size) { return {centre, half_size, true}; }

Pairs slow_pairs(const std::vector<Body>& seekers, const std::vector<Body>& targets) {
    Pairs pairs;
    for (std::uint32_t seeker = 0; seeker < seekers.size(); ++seeker) {
        for (std::uint32_t target = 0; target < targets.size(); ++target) {
            if (touches(seekers[seeker], targets[target])) pairs.emplace_back(seeker, target);
        }
    }
    return pairs;
}

Pairs found_pairs(ContactFinder& finder, const std::vector<Body>& seekers, const std::vector<Body>& targets) {
    std::vector<Contact> contacts;
    EXPECT_TRUE(finder.find(seekers, targets, contacts, SIZE_MAX));
    Pairs pairs;
    for (const Contact contact : contacts) pairs.emplace_back(contact.seeker, contact.target);
    std::sort(pairs.begin(), pairs.end());
    return pairs;
}

enum class Layout { cloud, plane, lattice, far_lattice, clusters, sizes, magnitudes, heap, extremes, count };

Body random_body(Dice& dice, Layout layout) {
    const auto shape = [&](Vec3 centre, Vec3 half_size) { return Body{centre, half_size, dice.chance(0.3)}; };
    // Tenths are inexact, so neighbours touch or not by rounding alone.
    const auto tenths = [&] { return Vec3{dice.from_to(0, 20) * 0.1, dice.from_to(0, 3) * 0.1, 0.3}; };
    const Vec3 size = dice.vec(0, 1);
    const Vec3 place = dice.vec(-8, 8);
    switch (layout) {
    case Layout::cloud: return shape(place, size);
    case Layout::plane: return shape({4, place.y, place.z}, size);
    case Layout::lattice: return shape(tenths(), {0.05, 0.05, 0.05});
    case Layout::far_lattice: return shape(tenths() + Vec3{1e14, -1e9, 0}, {0.05, 0.05, 0.05});
    case Layout::clusters: return shape(place * 0.3 + Vec3{dice.from_to(-2, 2) * 1e9, 0, 0}, size);
    case Layout::sizes: return shape(place * 9, size * std::ldexp(1, dice.from_to(-12, 6)));
    case Layout::magnitudes: return shape(place * std::ldexp(1, dice.from_to(-700, 700)), size * 1e-200);
    case Layout::heap: return shape({1, 2, dice.chance(0.9) ? 3.0 : 4.0}, size * 0.5);
    default: return shape(place * (dice.chance(0.2) ? 2e307 : 1), size * (dice.chance(0.05) ? 1e200 : -1));
    }
}

TEST(Touches, JustTouchingCounts) {
    const double beyond = std::nextafter(5.0, 6.0);
    EXPECT_TRUE(touches(sphere({}, 2), sphere({3, 4, 0}, 3)));
    EXPECT_FALSE(touches(sphere({}, 2), sphere({beyond, 0, 0}, 3)));
    EXPECT_TRUE(touches(box({}, {1, 2, 3}), box({2, -4, 5}, {1, 2, 2})));
    EXPECT_FALSE(touches(box({}, {1, 2, 3}), box({2, -4, beyond}, {1, 2, 2})));
    EXPECT_TRUE(touches(box({}, {1, 1, 1}), sphere({4, 0, -5}, 5)));
    EXPECT_FALSE(touches(sphere({4, 0, -beyond}, 5), box({}, {1, 1, 1})));
    EXPECT_TRUE(touches(sphere({1, 1, 1}, 0), box({}, {9, 9, 9})));
}

TEST(ContactFinder, AgreesWithTryingEveryPair) {
    ContactFinder finder;
    for (int seed = 0; seed < 90; ++seed) {
        Dice dice(seed);
        const auto layout = static_cast<Layout>(seed % static_cast<int>(Layout::count));
        std::vector<Body> seekers(dice.from_to(0, 250));
        std::vector<Body> targets(dice.from_to(0, 250));
        for (Body& body : seekers) body = random_body(dice, layout);
        for (Body& body : targets) body = random_body(dice, layout);
        ASSERT_TRUE(found_pairs(finder, seekers, targets) == slow_pairs(seekers, targets)) << "seed " << seed;
        ASSERT_TRUE(found_pairs(finder, seekers, seekers) == slow_pairs(seekers, seekers)) << "seed " << seed;
    }
}

TEST(ContactFinder, BodiesThatAreNowhereTouchNothing) {
    ContactFinder finder;
    const std::vector<Body> lost(40, sphere({std::nan(""), 0, 0}, 1));
    const std::vector<Body> present(40, sphere({}, 1));
    EXPECT_TRUE(found_pairs(finder, lost, lost).empty());
    EXPECT_TRUE(found_pairs(finder, present, lost).empty());
}

TEST(ContactFinder, GivesUpSoonAfterTheLimit) {
    ContactFinder finder;
    for (const std::size_t count : {3, 100}) {
        const std::vector<Body> heap(count, sphere({}, 1));
        std::vector<Contact> contacts(1);
        EXPECT_TRUE(finder.find(heap, heap, contacts, count * count + 1));
        contacts.resize(1);
        EXPECT_FALSE(finder.find(heap, heap, contacts, count * count));
        contacts.clear();
        EXPECT_FALSE(finder.find(heap, heap, contacts, 5));
        EXPECT_LT(contacts.size(), 500U);
    }
}

}  // namespace
}  // namespace cbp::space
