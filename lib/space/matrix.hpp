// 4 by 4 matrices that give the same bits on every machine.
#pragma once

#include <array>

#include "base/maths.hpp"

namespace cbp::space {

// Starts as the identity.
struct Matrix {
    std::array<double, 16> cells{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};  // column by column

    double& at(int row, int column) { return cells[column * 4 + row]; }
    double at(int row, int column) const { return cells[column * 4 + row]; }
    bool operator==(const Matrix&) const = default;

    // One coordinate of this matrix times (point, 1).
    double row_times(int row, Vec3 point) const {
        return at(row, 0) * point.x + at(row, 1) * point.y + at(row, 2) * point.z + at(row, 3);
    }
    // Without dividing by w.
    Vec3 apply(Vec3 point) const { return {row_times(0, point), row_times(1, point), row_times(2, point)}; }
};

Matrix operator*(const Matrix& a, const Matrix& b);
bool is_finite(const Matrix& matrix);

// The matrix that takes the unit axes to x, y and z, and the origin to `origin`.
Matrix from_columns(Vec3 x, Vec3 y, Vec3 z, Vec3 origin);

inline double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

}  // namespace cbp::space
