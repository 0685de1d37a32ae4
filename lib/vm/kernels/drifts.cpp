// A column that rises or falls at a rate that depends on the state.
#define HWY_TARGET_INCLUDE "vm/kernels/drifts.cpp"
#include "vm/kernels/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace cbp::vm::HWY_NAMESPACE {
namespace {

template <Op op>
struct Mover {
    HWY_INLINE explicit Mover(const Drift& drift)
        : lanes(drift.lanes), step(hn::Set(d, drift.step)), bound(hn::Set(d, drift.bound)) {}

    HWY_INLINE Vector operator()(Vector value, MaskReader& masks) const {
        Vector moved = hn::Add(value, step);
        if constexpr (op == Op::add_up_to) moved = hn::Min(moved, bound);
        if constexpr (op == Op::subtract_down_to) moved = hn::Max(moved, bound);
        return hn::IfThenElse(masks.next(), moved, value);
    }

    const MaskWord* lanes;
    Vector step, bound;
};

template <Op first_op, Op second_op>
HWY_FLATTEN void drift_by(Word* values, const std::array<Drift, 2>& drifts, MaskWord* reached, double level, Id lanes) {
    const Mover<first_op> first(drifts[0]);
    const Mover<second_op> second(drifts[1]);
    const Vector at_least = hn::Set(d, level);
    for_each_word(lanes, [&](std::size_t word, std::size_t groups) HWY_ATTR {
        MaskReader first_masks(first.lanes[word]);
        MaskReader second_masks(second.lanes[word]);
#pragma GCC unroll 8
        for (std::size_t group = 0; group < groups; ++group) {
            std::uint64_t bits = 0;
            for (std::size_t lane = 0; lane < 8; lane += width) {
                Word* const at = values + word * 64 + group * 8 + lane;
                const Vector value = second(first(load(at), first_masks), second_masks);
                store(value, at);
                bits |= bits_from(d, hn::Ge(value, at_least)) << lane;
            }
            bytes(reached)[word * 8 + group] = static_cast<std::uint8_t>(bits);
        }
    });
}

template <Op first>
auto drift_with(Op second) {
    if (second == Op::add) return drift_by<first, Op::add>;
    return second == Op::add_up_to ? drift_by<first, Op::add_up_to> : drift_by<first, Op::subtract_down_to>;
}

void drift(Word* values, const std::array<Drift, 2>& drifts, MaskWord* reached, double level, Id lanes) {
    const auto loop = drifts[0].op == Op::add         ? drift_with<Op::add>(drifts[1].op)
                      : drifts[0].op == Op::add_up_to ? drift_with<Op::add_up_to>(drifts[1].op)
                                                      : drift_with<Op::subtract_down_to>(drifts[1].op);
    loop(values, drifts, reached, level, lanes);
}

}  // namespace

void add_drifts(Kernels& kernels) { kernels.drift = drift; }

}  // namespace cbp::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
