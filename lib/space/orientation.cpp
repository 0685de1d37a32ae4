#include "space/orientation.hpp"

#include <array>
#include <cmath>
#include <cstddef>

namespace cbp::space {
namespace {

// A sum of six products, held as non-zero parts of rising size whose bits do not overlap (a floating-point expansion).
class ExactSum {
public:
    void add_product(double a, double b) {
        const double rounded = a * b;
        add(std::fma(a, b, -rounded));
        add(rounded);
    }

    int sign() const {
        if (count_ == 0) return 0;
        return parts_[count_ - 1] > 0 ? 1 : -1;
    }

private:
    void add(double carry) {
        if (carry == 0) return;
        std::size_t kept = 0;
        for (std::size_t i = 0; i < count_; ++i) {
            const double sum = carry + parts_[i];
            const double taken = sum - carry;
            const double lost = (carry - (sum - taken)) + (parts_[i] - taken);
            if (lost != 0) parts_[kept++] = lost;
            carry = sum;
        }
        if (carry != 0) parts_[kept++] = carry;
        count_ = kept;
    }

    std::array<double, 12> parts_{};
    std::size_t count_ = 0;
};

}  // namespace

int orientation(Point2 a, Point2 b, Point2 c) {
    // Multiplied out, because a difference of coordinates would already be rounded.
    ExactSum sum;
    sum.add_product(a.u, b.v);
    sum.add_product(-a.v, b.u);
    sum.add_product(b.u, c.v);
    sum.add_product(-b.v, c.u);
    sum.add_product(c.u, a.v);
    sum.add_product(-c.v, a.u);
    return sum.sign();
}

}  // namespace cbp::space
