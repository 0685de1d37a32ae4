// Joins an instruction with the one that uses its result, so that the values never leave the CPU's registers.
#include <algorithm>
#include <cmath>

#include "compile/code/pools.hpp"

namespace cbp::compile {
namespace {

// A vec's three parts put related instructions a few apart.
constexpr std::size_t farthest = 8;

class Fusion {
public:
    Fusion(Code& done, const std::vector<Id>& uses, Pools& pools) : done_(done), uses_(uses), pools_(pools) {}

    // Appends `node` to the code, or makes it part of an instruction that is there.
    void append(Node node) {
        Instruction& in = node.in;
        if (program::is_arithmetic(in.op) || program::is_comparison(in.op)) take_copies(in);
        if (in.op == Op::add && !take_product(in, in.b, in.a)) take_product(in, in.a, in.b);
        if (in.op == Op::add) take_wait(in);
        if (in.op == Op::sqrt) take_squares(in);
        if (in.op == Op::multiply && !take_quotient(in, in.a, in.b)) take_quotient(in, in.b, in.a);
        if (in.op == Op::less) take_draw(in);
        if (in.op >= Op::less && in.op <= Op::greater_equal) take_root(in);
        if (in.op >= Op::less && in.op <= Op::greater_equal) take_absolute(in);
        if (in.op == Op::min) take_lower_bound(in);
        if (in.op == Op::min) take_sum(in, Op::add, Op::add_up_to);
        if (in.op == Op::max) take_sum(in, Op::subtract, Op::subtract_down_to);
        if (in.op == Op::dispatch) take_drift(node, pools_);
        if (in.op == Op::set_small) drop_overwritten(in);
        if (in.op == Op::move && retarget(in)) return;
        done_.push_back(std::move(node));
    }

private:
    // The last instruction that `wanted` accepts, if `passable` accepts all those after it.
    template <class Wanted, class Passable>
    Code::iterator look_back(Wanted wanted, Passable passable) {
        for (auto node = done_.end(); node != done_.begin() && done_.end() - node < std::ptrdiff_t{farthest};) {
            --node;
            if (wanted(node->in)) return node;
            if (!passable(node->in)) break;
        }
        return done_.end();
    }

    // The `op` that makes `result` for `user` alone, if it can be moved down to it.
    Code::iterator movable_source(Operand result, Op op, const Instruction& user) {
        if (result.place != Operand::Place::word || uses_[result.index] != 1) return done_.end();
        // Faults must keep their order, so one may only pass those that give the same message.
        const auto source =
            look_back([&](const Instruction& in) { return in.out == result; },
                      [&](const Instruction& in) {
                          return is_simple(in) && (is_pure(in.op) || is_pure(op) || in.site == user.site);
                      });
        if (source == done_.end() || source->in.op != op || source->in.masked) return done_.end();
        const bool changed = std::any_of(source + 1, done_.end(), [&](const Node& between) {
            return between.in.out && reads(source->in, between.in.out);
        });
        return changed || (!is_pure(op) && source->in.site != user.site) ? done_.end() : source;
    }

    // A column that was copied in case it changed, as an action's argument is, and has not.
    void take_copies(Instruction& in) {
        for (Operand* operand : {&in.c, &in.b, &in.a}) {
            const auto source = movable_source(*operand, Op::move, in);
            if (source == done_.end()) continue;
            *operand = source->in.a;
            done_.erase(source);
        }
    }

    bool take_product(Instruction& in, Operand product, Operand other) {
        const auto source = movable_source(product, Op::multiply, in);
        if (source == done_.end()) return false;
        in.op = Op::add_product;
        in.a = other;
        in.b = source->in.a;
        in.c = source->in.b;
        done_.erase(source);
        return true;
    }

    // `min(a + b, c)` and `max(a - b, c)`, in either order. The joined instruction faults as the sum would.
    void take_sum(Instruction& in, Op sum, Op joined) {
        if (done_.empty() || done_.back().in.op != sum) return;
        Instruction joining = in;
        joining.site = done_.back().in.site;
        for (const auto& [result, bound] : {std::pair{in.a, in.b}, {in.b, in.a}}) {
            const auto source = movable_source(result, sum, joining);
            if (source == done_.end()) continue;
            in = {.op = joined, .site = joining.site, .out = in.out, .a = source->in.a, .b = source->in.b, .c = bound};
            done_.erase(source);
            return;
        }
    }

    void take_wait(Instruction& in) {
        const auto source = movable_source(in.b, Op::wait, in);
        if (source == done_.end()) return;
        in.op = Op::add_wait;
        in.b = source->in.a;
        in.c = source->in.b;
        done_.erase(source);
    }

    void take_draw(Instruction& in) {
        if (done_.empty() || done_.back().in.op != Op::draw || done_.back().in.out != in.a || uses_[in.a.index] != 1)
            return;
        in.op = Op::chance;
        in.a = done_.back().in.a;
        done_.pop_back();
    }

    void take_squares(Instruction& in) {
        const auto source = movable_source(in.a, Op::sum_of_squares, in);
        if (source == done_.end()) return;
        in = {
            .op = Op::length, .site = in.site, .out = in.out, .a = source->in.a, .b = source->in.b, .c = source->in.c};
        done_.erase(source);
    }

    bool take_quotient(Instruction& in, Operand quotient, Operand factor) {
        const auto source = movable_source(quotient, Op::divide_or_zero, in);
        if (source == done_.end()) return false;
        in = {.op = Op::scale, .site = in.site, .out = in.out, .a = source->in.a, .b = source->in.b, .c = factor};
        done_.erase(source);
        return true;
    }

    // A length is compared by its square. Rounding gives several squares one root, so the bound is the first or last.
    void take_root(Instruction& in) {
        if (done_.empty() || !in.b.is_constant()) return;
        Instruction& root = done_.back().in;
        const double length = pools_.program.number(in.b);
        if (root.op != Op::length || root.out != in.a || root.masked || uses_[in.a.index] != 1 ||
            !(length > 1e-100 && length < 1e100))
            return;
        const double outward = in.op == Op::less || in.op == Op::greater_equal ? 0 : 1e300;
        double bound = length * length;
        while (std::sqrt(std::nextafter(bound, outward)) == length) bound = std::nextafter(bound, outward);
        root.op = Op::sum_of_squares;
        in.b = pools_.number(bound);
    }

    void take_lower_bound(Instruction& in) {
        const auto source = movable_source(in.a, Op::max, in);
        if (source == done_.end()) return;
        in = {.op = Op::clamp, .site = in.site, .out = in.out, .a = source->in.a, .b = source->in.b, .c = in.b};
        done_.erase(source);
    }

    void take_absolute(Instruction& in) {
        constexpr int distance = static_cast<int>(Op::abs_less) - static_cast<int>(Op::less);
        const auto source = movable_source(in.a, Op::abs, in);
        if (source == done_.end()) return;
        in.op = static_cast<Op>(static_cast<int>(in.op) + distance);
        in.a = source->in.a;
        done_.erase(source);
    }

    void drop_overwritten(const Instruction& in) {
        const auto earlier =
            look_back([&](const Instruction& other) { return other.op == Op::set_small && other.out == in.out; },
                      [&](const Instruction& other) {
                          return (is_simple(other) || other.op == Op::emit) && !reads(other, in.out);
                      });
        if (earlier != done_.end()) done_.erase(earlier);
    }

    // Arithmetic writes straight to where its result is moved.
    bool retarget(const Instruction& move) {
        if (move.a.place != Operand::Place::word || uses_[move.a.index] != 1 || !move.masked) return false;
        const auto source = look_back([&](const Instruction& in) { return in.out == move.a; },
                                      [&](const Instruction& in) {
                                          return is_simple(in) && !reads(in, move.out) && !may_alias(in.out, move.out);
                                      });
        if (source == done_.end() || !program::is_arithmetic(source->in.op) || source->in.masked) return false;
        source->in.out = move.out;
        source->in.masked = true;
        return true;
    }

    Code& done_;
    const std::vector<Id>& uses_;
    Pools& pools_;
};

}  // namespace

void fuse(Code& code, const std::vector<Id>& uses, Pools& pools) {
    Code done;
    done.reserve(code.size());
    Fusion fusion(done, uses, pools);
    for (Node& node : code) {
        fuse(node.body, uses, pools);
        fusion.append(std::move(node));
    }
    code = std::move(done);
}

}  // namespace cbp::compile
