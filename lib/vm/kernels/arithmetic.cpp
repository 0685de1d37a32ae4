// Arithmetic, comparisons and moves of words.
#define HWY_TARGET_INCLUDE "vm/kernels/arithmetic.cpp"
#include "vm/kernels/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace cbp::vm::HWY_NAMESPACE {
namespace {

// The vector forms of program::calculate.
template <Op op, bool checked, class In>
HWY_INLINE Vector calculate(const In& in, std::size_t lane) {
    const Vector a = in.a[lane];
    if constexpr (op == Op::add) return hn::Add(a, in.b[lane]);
    if constexpr (op == Op::subtract) return hn::Sub(a, in.b[lane]);
    if constexpr (op == Op::multiply) return hn::Mul(a, in.b[lane]);
    if constexpr (op == Op::divide) return hn::Div(a, in.b[lane]);
    if constexpr (op == Op::divide_or_zero) {
        return hn::IfThenZeroElse(hn::Eq(in.b[lane], hn::Zero(d)), hn::Div(a, in.b[lane]));
    }
    if constexpr (op == Op::add_product) return hn::Add(a, hn::Mul(in.b[lane], in.c[lane]));
    if constexpr (op == Op::add_up_to || op == Op::subtract_down_to) {
        const Vector sum = op == Op::add_up_to ? hn::Add(a, in.b[lane]) : hn::Sub(a, in.b[lane]);
        const Vector bounded = op == Op::add_up_to ? hn::Min(sum, in.c[lane]) : hn::Max(sum, in.c[lane]);
        return checked ? hn::Add(bounded, hn::Sub(sum, sum)) : bounded;
    }
    if constexpr (op == Op::sum_of_squares) return squares(a, in.b[lane], in.c[lane]);
    if constexpr (op == Op::length) return hn::Sqrt(squares(a, in.b[lane], in.c[lane]));
    if constexpr (op == Op::scale) return hn::Mul(calculate<Op::divide_or_zero, checked>(in, lane), in.c[lane]);
    if constexpr (op == Op::negate) return hn::Neg(a);
    if constexpr (op == Op::abs) return hn::Abs(a);
    if constexpr (op == Op::min) return hn::Min(a, in.b[lane]);
    if constexpr (op == Op::max) return hn::Max(a, in.b[lane]);
    if constexpr (op == Op::clamp) return hn::Min(hn::Max(a, in.b[lane]), in.c[lane]);
    if constexpr (op == Op::floor) return hn::Floor(a);
    if constexpr (op == Op::ceil) return hn::Ceil(a);
    if constexpr (op == Op::sqrt) return hn::Sqrt(a);
    if constexpr (op == Op::wait) return ticks_to_wait(a, in.b[lane]);
    if constexpr (op == Op::add_wait) return hn::Add(a, ticks_to_wait(in.b[lane], in.c[lane]));
    return a;
}

template <Op op, bool masked, bool checked, class In>
HWY_INLINE bool arithmetic_loop(Word* out, const MaskWord* mask, In in, Id lanes) {
    Vector poison = hn::Zero(d);
    const std::size_t groups = groups_of(lanes);
#pragma GCC unroll 4
    for (std::size_t group = 0; group < groups; ++group, out += 8, in.advance()) {
        for (std::size_t lane = 0; lane < 8; lane += width) {
            Vector result = calculate<op, checked>(in, lane);
            if (masked) result = hn::IfThenElse(mask_from(d, bytes(mask)[group] >> lane), result, load(out + lane));
            store(result, out + lane);
            // A number times 0 is 0, unless it is not finite.
            if (!checked) continue;
            Vector nothing = hn::Mul(result, hn::Zero(d));
            // Only the widest vectors have masks that cost less than the false alarms do.
            if (width == 8 && !masked) nothing = hn::IfThenElseZero(mask_from(d, bytes(mask)[group]), nothing);
            poison = hn::Or(poison, nothing);
        }
    }
    return !hn::AllTrue(d, hn::Eq(poison, hn::Zero(d)));
}

template <Op op, bool checked, class In>
HWY_INLINE bool arithmetic_of(Word* out, const MaskWord* mask, bool spares, In in, Id lanes) {
    return spares ? arithmetic_loop<op, true, checked>(out, mask, in, lanes)
                  : arithmetic_loop<op, false, checked>(out, mask, in, lanes);
}

template <Op op>
bool arithmetic(Word* out, const MaskWord* mask, bool spares, const Streams& in, Id lanes) {
    constexpr bool can_fault = (program::traits(op) & program::pure) == 0;
    constexpr bool adds = op == Op::add || op == Op::subtract || op == Op::add_up_to || op == Op::subtract_down_to;
    using Common = ColumnAndUniforms<program::arity(op)>;
    if (Common::fits(in) && (!adds || std::abs(program::to_number(*in[1].data)) < program::harmless_term))
        return arithmetic_of < op, can_fault && !adds > (out, mask, spares, Common(in), lanes);
    alignas(64) Spare spare;
    return arithmetic_of<op, can_fault>(out, mask, spares, Readers<program::arity(op)>(in, spare.data()), lanes);
}

template <Op op>
HWY_INLINE std::uint64_t compare(Vector a, Vector b) {
    if constexpr (op >= Op::abs_less && op <= Op::abs_greater_equal) a = hn::Abs(a);
    if constexpr (op == Op::less || op == Op::abs_less) return bits_from(d, hn::Lt(a, b));
    if constexpr (op == Op::less_equal || op == Op::abs_less_equal) return bits_from(d, hn::Le(a, b));
    if constexpr (op == Op::greater || op == Op::abs_greater) return bits_from(d, hn::Gt(a, b));
    if constexpr (op == Op::greater_equal || op == Op::abs_greater_equal) return bits_from(d, hn::Ge(a, b));
    if constexpr (op == Op::equal) return bits_from(d, hn::Eq(a, b));
    if constexpr (op == Op::not_equal) return bits_from(d, hn::Not(hn::Eq(a, b)));
    return bits_from(du, hn::Eq(hn::BitCast(du, a), hn::BitCast(du, b)));
}

template <Op op, class In>
HWY_INLINE void comparison_loop(MaskWord* out, In in, Id lanes) {
    const std::size_t groups = groups_of(lanes);
#pragma GCC unroll 8
    for (std::size_t group = 0; group < groups; ++group, in.advance()) {
        std::uint64_t bits = 0;
        for (std::size_t lane = 0; lane < 8; lane += width) bits |= compare<op>(in.a[lane], in.b[lane]) << lane;
        bytes(out)[group] = static_cast<std::uint8_t>(bits);
    }
}

template <Op op>
void comparison(MaskWord* out, const Streams& in, Id lanes) {
    if (ColumnAndUniforms<2>::fits(in)) return comparison_loop<op>(out, ColumnAndUniforms<2>(in), lanes);
    alignas(64) Spare spare;
    comparison_loop<op>(out, Readers<2>(in, spare.data()), lanes);
}

void select(Word* out, const MaskWord* condition, const Streams& streams, Id lanes) {
    alignas(64) Spare spare;
    Readers<2> in(streams, spare.data());
    for (std::size_t group = 0; group < groups_of(lanes); ++group, out += 8, in.advance()) {
        for (std::size_t lane = 0; lane < 8; lane += width) {
            store(hn::IfThenElse(mask_from(d, bytes(condition)[group] >> lane), in.a[lane], in.b[lane]), out + lane);
        }
    }
}

template <Op op>
HWY_FLATTEN bool arithmetic_by_lane(const Operands& operands, const MaskWord* active, Id words) {
    const Operands in = operands;
    Word poison = 0;
    run_through_lanes(active, words, [&](std::size_t lane) {
        if constexpr (op == Op::move) {
            in.put(lane, in.a[lane]);
        } else {
            const double result =
                program::calculate(op, in.a.number(lane), program::arity(op) > 1 ? in.b.number(lane) : 0,
                                   program::arity(op) > 2 ? in.c.number(lane) : 0);
            if ((program::traits(op) & program::pure) == 0) poison |= program::to_word(result * 0);
            in.put(lane, program::to_word(result));
        }
    });
    return std::isnan(program::to_number(poison));
}

template <Op op>
void comparison_by_lane(MaskWord* out, Lanes a, Lanes b, const MaskWord* active, Id words) {
    test_each_lane(out, active, words, [&](Id lane) {
        return op == Op::same ? a[lane] == b[lane] : program::compare(op, a.number(lane), b.number(lane));
    });
}

template <Op... ops>
void add_vector_forms(Kernels& kernels) {
    ((kernels.arithmetic[static_cast<std::size_t>(ops)].whole = arithmetic<ops>), ...);
}

}  // namespace

void add_arithmetic(Kernels& kernels) {
#define CBP_BY_LANE(name, ...) Kernels::Arithmetic{nullptr, arithmetic_by_lane<Op::name>},
    kernels.arithmetic = {CBP_ARITHMETIC(CBP_BY_LANE)};
#undef CBP_BY_LANE
    add_vector_forms<Op::add, Op::subtract, Op::multiply, Op::divide, Op::divide_or_zero, Op::add_product,
                     Op::add_up_to, Op::subtract_down_to, Op::sum_of_squares, Op::length, Op::scale, Op::negate,
                     Op::abs, Op::min, Op::max, Op::clamp, Op::floor, Op::ceil, Op::sqrt, Op::wait, Op::add_wait>(
        kernels);
#define CBP_COMPARISON(name, result) Kernels::Comparison{comparison<Op::name>, comparison_by_lane<Op::name>},
    kernels.comparisons = {CBP_COMPARISONS(CBP_COMPARISON) CBP_COMPARISON(same, )};
#undef CBP_COMPARISON
    kernels.move = {arithmetic<Op::move>, arithmetic_by_lane<Op::move>};
    kernels.select = select;
}

}  // namespace cbp::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
