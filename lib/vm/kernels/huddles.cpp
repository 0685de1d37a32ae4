// Eight askers at a time against one candidate after another.
#include "store/handle.hpp"

#define HWY_TARGET_INCLUDE "vm/kernels/huddles.cpp"
#include "vm/kernels/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace cbp::vm::HWY_NAMESPACE {
namespace {

constexpr std::size_t parts = Huddle::most / width;

// Squared, from the askers of one vector.
HWY_INLINE Vector distances(const Huddle& huddle, std::size_t part, const Positions& positions, std::size_t slot) {
    const auto apart = [&](std::size_t axis) {
        return hn::Sub(hn::Set(d, program::to_number(positions[axis][slot])),
                       hn::Load(d, &huddle.centres[axis][part * width]));
    };
    return squares(apart(0), apart(1), apart(2));
}

HWY_FLATTEN Id sift_huddle(Member* HWY_RESTRICT out, std::uint8_t* HWY_RESTRICT seen_by, Huddle& HWY_RESTRICT huddle,
                           std::span<const Id> places, const Member* members, const Positions& columns, double reach) {
    const Positions positions = columns;
    Vector counts[parts];
    for (Vector& count : counts) count = hn::Zero(d);
    std::size_t size = 0;
    for (const Id place : places) {
        const Member member = members[place];
        std::uint64_t bits = 0;
        for (std::size_t part = 0; part < parts; ++part) {
            const auto is_self = hn::Eq(hn::Load(du, &huddle.entities[part * width]), hn::Set(du, member.entity));
            const auto sees =
                hn::AndNot(hn::RebindMask(d, is_self),
                           hn::Le(distances(huddle, part, positions, member.slot), hn::Set(d, reach * reach)));
            counts[part] = hn::IfThenElse(sees, hn::Add(counts[part], hn::Set(d, 1)), counts[part]);
            bits |= bits_from(d, sees) << (part * width);
        }
        out[size] = member;
        seen_by[size] = static_cast<std::uint8_t>(bits);
        size += std::size_t{bits != 0};
    }
    for (std::size_t part = 0; part < parts; ++part) hn::Store(counts[part], d, &huddle.counts[part * width]);
    return static_cast<Id>(size);
}

template <std::size_t count>
HWY_INLINE void sum_columns(HuddleSums& sums, bool goes_on, std::span<const Member> candidates,
                            const std::uint8_t* seen_by, const Stream* columns) {
    for (std::size_t first = 0; first < Huddle::most; first += width) {
        Vector totals[count];
        std::array<Word, count> row_masks{};
        for (std::size_t column = 0; column < count; ++column) {
            totals[column] = goes_on ? hn::LoadU(d, &sums[column][first]) : hn::Zero(d);
            row_masks[column] = columns[column].uniform ? 0 : cbp::store::row_of(~Word{0});
        }
        for (std::size_t at = 0; at < candidates.size(); ++at) {
            const auto sees = mask_from(d, seen_by[at] >> first);
            for (std::size_t column = 0; column < count; ++column) {
                const double value =
                    program::to_number(columns[column].data[candidates[at].entity & row_masks[column]]);
                totals[column] = hn::IfThenElse(sees, hn::Add(totals[column], hn::Set(d, value)), totals[column]);
            }
        }
        for (std::size_t column = 0; column < count; ++column) hn::StoreU(totals[column], d, &sums[column][first]);
    }
}

void sum_huddle(HuddleSums& sums, bool goes_on, std::span<const Member> candidates, const std::uint8_t* seen_by,
                std::span<const Stream> columns) {
    if (columns.size() == 1) return sum_columns<1>(sums, goes_on, candidates, seen_by, columns.data());
    sum_columns<3>(sums, goes_on, candidates, seen_by, columns.data());
}

HWY_FLATTEN void measure_huddle(double* HWY_RESTRICT out, std::uint8_t* HWY_RESTRICT within,
                                const Huddle& HWY_RESTRICT huddle, std::span<const Member> candidates,
                                const std::uint8_t* wanted, const Positions& columns, double radius) {
    const Positions positions = columns;
    for (std::size_t at = 0; at < candidates.size(); ++at, out += Huddle::most) {
        std::uint64_t bits = 0;
        for (std::size_t part = 0; part < parts; ++part) {
            const Vector squared = distances(huddle, part, positions, candidates[at].slot);
            hn::StoreU(squared, d, out + part * width);
            bits |= bits_from(d, hn::Le(squared, hn::Set(d, radius * radius))) << (part * width);
        }
        within[at] = static_cast<std::uint8_t>(bits & wanted[at]);
    }
}

}  // namespace

void add_huddles(Kernels& kernels) {
    kernels.sift_huddle = sift_huddle;
    kernels.sum_huddle = sum_huddle;
    kernels.measure_huddle = measure_huddle;
}

}  // namespace cbp::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
