// The instruction set. What an operation computes is written here once, for the compiler and the interpreter.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "base/maths.hpp"

// X(name, operands, whether finite operands can give a result that is not, the result)
#define CBP_ARITHMETIC(X)                                                             \
    X(add, 2, true, (a + b))                                                          \
    X(subtract, 2, true, (a - b))                                                     \
    X(multiply, 2, true, (a * b))                                                     \
    X(divide, 2, true, (a / b))                                                       \
    X(divide_or_zero, 2, true, (b == 0 ? 0 : a / b))                                  \
    X(add_product, 3, true, (a + b * c))                                              \
    X(add_up_to, 3, true, (std::isfinite(a + b) ? std::min(a + b, c) : a + b))        \
    X(subtract_down_to, 3, true, (std::isfinite(a - b) ? std::max(a - b, c) : a - b)) \
    X(sum_of_squares, 3, true, (a * a + b * b + c * c))                               \
    X(length, 3, true, std::sqrt(a* a + b * b + c * c))                               \
    X(scale, 3, true, ((b == 0 ? 0 : a / b) * c))                                     \
    X(negate, 1, false, (-a))                                                         \
    X(abs, 1, false, std::abs(a))                                                     \
    X(min, 2, false, std::min(a, b))                                                  \
    X(max, 2, false, std::max(a, b))                                                  \
    X(clamp, 3, false, std::min(std::max(a, b), c))                                   \
    X(floor, 1, false, std::floor(a))                                                 \
    X(ceil, 1, false, std::ceil(a))                                                   \
    X(round, 1, false, std::round(a))                                                 \
    X(sqrt, 1, true, std::sqrt(a))                                                    \
    X(wait, 2, true, maths::ticks_to_wait(a, b))                                      \
    X(add_wait, 3, true, (a + maths::ticks_to_wait(b, c)))                            \
    X(modulo, 2, true, maths::modulo(a, b))                                           \
    X(pow, 2, true, maths::pow(a, b))                                                 \
    X(exp, 1, true, maths::exp(a))                                                    \
    X(log, 1, true, maths::log(a))                                                    \
    X(sin, 1, false, maths::sin(a))                                                   \
    X(cos, 1, false, maths::cos(a))                                                   \
    X(atan2, 2, false, maths::atan2(a, b))

// X(name, the result)
#define CBP_COMPARISONS(X)                   \
    X(less, (a < b))                         \
    X(less_equal, (a <= b))                  \
    X(greater, (a > b))                      \
    X(greater_equal, (a >= b))               \
    X(abs_less, (std::abs(a) < b))           \
    X(abs_less_equal, (std::abs(a) <= b))    \
    X(abs_greater, (std::abs(a) > b))        \
    X(abs_greater_equal, (std::abs(a) >= b)) \
    X(equal, (a == b))                       \
    X(not_equal, (a != b))

// X(name, traits)
#define CBP_OTHER_OPERATIONS(X)                                                                              \
    X(same, pure)                /* out = a and b have the same bits */                                      \
    X(move, pure)                /* out = a */                                                               \
    X(select, pure)              /* out = b where mask a is set, else c */                                   \
    X(mask_and, pure)            /* out = a and b */                                                         \
    X(mask_or, pure)             /* out = a or b */                                                          \
    X(mask_not, pure)            /* out = not a */                                                           \
    X(mask_move, pure)           /* out = a, a mask or a constant */                                         \
    X(in_range, pure)            /* out = small column a is in [low, high) */                                \
    X(is_due, pure)              /* out = a <= b, the played ticks; `narrow` is a's copy */                  \
    X(set_timer, by_lane)        /* small column out = a timer of a ticks, or of a seconds at rate b */      \
    X(has_rung, pure)            /* out = such a timer a has run out */                                      \
    X(set_small, 0)              /* small column out = low */                                                \
    X(copy_small, by_lane)       /* small column out = small column a */                                     \
    X(branch, has_body)          /* runs the body where mask a is set */                                     \
    X(scope, has_body)           /* runs the body; lanes that `leave` it go on after it */                   \
    X(leave, 0)                  /* the lanes leave the innermost scope */                                   \
    X(keep, 0)                   /* the lanes where mask a is not set leave the innermost scope or query */  \
    X(dispatch, has_body)        /* the body is `arm`s, chosen by small column a before any runs */          \
    X(arm, has_body)             /* for the values in [low, high) */                                         \
    X(repeat, has_body)          /* runs the body a times, counting in out */                                \
    X(call, by_lane)             /* runs block `id` on the same lanes */                                     \
    X(query, has_body | by_lane) /* runs the body for each candidate of query `id`, and folds the results */ \
    X(yield, 0)                  /* the inputs are what the query folds */                                   \
    X(argument, pure | by_lane)  /* out = word `id` of what the block was given */                           \
    X(self, pure | by_lane)      /* out = the lane's entity */                                               \
    X(index, pure | by_lane)     /* out = the number in its name */                                          \
    X(draw, 0)                   /* out = the next number of the stream in column a */                       \
    X(chance, 0)                 /* out = that number is less than b */                                      \
    X(lookup, pure | by_lane)    /* out = inputs[a] */                                                       \
    X(store_at, by_lane)         /* outputs[a] = b */                                                        \
    X(exists, pure | by_lane)    /* out = entity a has not been destroyed */                                 \
    X(is, pure | by_lane)        /* out = entity a can be read and has field `id` */                         \
    X(has, by_lane)              /* the same, but it is a fault if a cannot be read */                       \
    X(read, by_lane)             /* outputs = field `id` of a, at row b; `low` marks those unused */         \
    X(read_own, by_lane)         /* the same, seeing this step's changes */                                  \
    X(write, by_lane)            /* field `id` of entity a, at row b, = inputs from its word `low` on */     \
    X(format, by_lane)           /* out = the inputs as one text */                                          \
    X(format_single, by_lane)    /* out = number a as text, to the digits of a 32-bit float */               \
    X(parse_number, by_lane)     /* out = text a as a number; it is a fault if it is none */                 \
    X(emit, by_lane)             /* records the effect of `site` with the inputs */                          \
    X(host, by_lane)             /* outputs = the host's function of site `id`, of the inputs */             \
    X(grid_cell, pure | by_lane) /* the grid functions, of grid `id`: outputs from inputs */                 \
    X(grid_solid, pure | by_lane)                                                                            \
    X(grid_wrapped, pure | by_lane)                                                                          \
    X(grid_clear, pure | by_lane)                                                                            \
    X(grid_path_length, pure | by_lane)                                                                      \
    X(grid_path_step, pure | by_lane)                                                                        \
    X(grid_random_cell, by_lane) /* draws from the stream in column a */

namespace cbp::program {

enum class Op : std::uint8_t {
#define CBP_NAME(name, ...) name,
    CBP_ARITHMETIC(CBP_NAME) CBP_COMPARISONS(CBP_NAME) CBP_OTHER_OPERATIONS(CBP_NAME)
#undef CBP_NAME
};

constexpr std::size_t arithmetic_count = static_cast<std::size_t>(Op::less);
constexpr std::size_t comparison_count = static_cast<std::size_t>(Op::same) - arithmetic_count;

constexpr bool is_arithmetic(Op op) { return op < Op::less; }
constexpr bool is_comparison(Op op) { return op >= Op::less && op < Op::same; }

enum Trait : unsigned {
    pure = 1,      // it cannot fault, and has no effect but its result
    by_lane = 2,   // it costs time for each active lane, where the others cost a little for all lanes
    has_body = 4,  // the instructions up to its `end` belong to it
};

constexpr unsigned traits(Op op) {
    switch (op) {
#define CBP_CASE(name, operands, can_fault, result) \
    case Op::name: return (can_fault) ? 0U : pure;
        CBP_ARITHMETIC(CBP_CASE)  // NOLINT(bugprone-branch-clone)
#undef CBP_CASE
#define CBP_CASE(name, its_traits) \
    case Op::name: return its_traits;
        CBP_OTHER_OPERATIONS(CBP_CASE)  // NOLINT(bugprone-branch-clone)
#undef CBP_CASE
    default: return pure;
    }
}

constexpr unsigned arity(Op op) {
    switch (op) {
#define CBP_CASE(name, operands, can_fault, result) \
    case Op::name: return operands;
        CBP_ARITHMETIC(CBP_CASE)  // NOLINT(bugprone-branch-clone)
#undef CBP_CASE
    default: return op == Op::move ? 1 : 2;
    }
}

// With `op` a constant, these compile to the one expression.
[[gnu::always_inline]] inline double calculate(Op op, double a, double b, double c) {
    switch (op) {
#define CBP_CASE(name, operands, can_fault, result) \
    case Op::name: return result;
        CBP_ARITHMETIC(CBP_CASE)
#undef CBP_CASE
    default: return 0;
    }
}

[[gnu::always_inline]] inline bool compare(Op op, double a, double b) {
    switch (op) {
#define CBP_CASE(name, result) \
    case Op::name: return result;
        CBP_COMPARISONS(CBP_CASE)
#undef CBP_CASE
    default: return false;
    }
}

// The comparison that gives the same with its operands swapped. Not for those that take an absolute value.
constexpr Op mirrored(Op op) {
    switch (op) {
    case Op::less: return Op::greater;
    case Op::less_equal: return Op::greater_equal;
    case Op::greater: return Op::less;
    case Op::greater_equal: return Op::less_equal;
    default: return op;
    }
}

// Adding less than this cannot overflow: the largest number would round back to itself.
constexpr double harmless_term = 0x1p969;

// A number in 16 bits. For a whole k from 0 to below most_narrow, x <= k is the same as narrow(x) <= k.
constexpr std::uint16_t most_narrow = 0xfffe;
[[gnu::always_inline]] inline std::uint16_t narrow(double x) {
    return static_cast<std::uint16_t>(std::ceil(std::min(std::max(0.0, x), double{most_narrow})));
}

// A timer in 16 bits wraps around: half of its values are in the past, and half lie ahead.
constexpr std::uint16_t longest_wait = 0x7fff;

std::string_view name_of(Op op);

}  // namespace cbp::program
