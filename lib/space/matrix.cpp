#include "space/matrix.hpp"

#include <algorithm>

namespace cbp::space {

Matrix operator*(const Matrix& a, const Matrix& b) {
    Matrix product;
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 4; ++row) {
            product.at(row, column) = a.at(row, 0) * b.at(0, column) + a.at(row, 1) * b.at(1, column) +
                                      a.at(row, 2) * b.at(2, column) + a.at(row, 3) * b.at(3, column);
        }
    }
    return product;
}

bool is_finite(const Matrix& matrix) {
    return std::all_of(matrix.cells.begin(), matrix.cells.end(), [](double cell) { return std::isfinite(cell); });
}

Matrix from_columns(Vec3 x, Vec3 y, Vec3 z, Vec3 origin) {
    return {{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1}};
}

}  // namespace cbp::space
