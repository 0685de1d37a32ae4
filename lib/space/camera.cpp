#include "space/camera.hpp"

#include <algorithm>
#include <cmath>

namespace cbp::space {
namespace {

// With a smaller sine between `up` and the view, rounding would decide which way is up.
constexpr double least_sine = 1e-12;

Vec3 divided(Vec3 v, double divisor) { return {v.x / divisor, v.y / divisor, v.z / divisor}; }

// Of a vector that is not zero. Scaling it first keeps the squares from overflowing or vanishing.
Vec3 direction_of(Vec3 v) {
    const Vec3 scaled = divided(v, std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}));
    return divided(scaled, std::sqrt(length_squared(scaled)));
}

std::string_view check_settings(const Camera& camera) {
    if (!(camera.fov > 0 && camera.fov < 180)) return "the camera's fov must be above 0 and below 180 degrees";
    if (!(camera.aspect > 0)) return "the camera's aspect must be above 0";
    if (!(camera.near > 0)) return "the camera's near plane must be above 0";
    if (!(camera.far > camera.near)) return "the camera's far plane must be beyond its near plane";
    if (camera.target == camera.position) return "the camera's target is at its own position";
    if (camera.up == Vec3{}) return "the camera's up is zero";
    return {};
}

Matrix look_along(Vec3 position, Vec3 forward, Vec3 right) {
    const Vec3 up = cross(right, forward);
    return from_columns({right.x, up.x, -forward.x}, {right.y, up.y, -forward.y}, {right.z, up.z, -forward.z},
                        {-dot(right, position), -dot(up, position), dot(forward, position)});
}

Matrix perspective(const Camera& camera) {
    const double zoom = maths::cos(camera.fov / 2) / maths::sin(camera.fov / 2);
    const double depth = camera.far - camera.near;
    Matrix matrix;
    matrix.at(0, 0) = zoom / camera.aspect;
    matrix.at(1, 1) = zoom;
    matrix.at(2, 2) = -(camera.far + camera.near) / depth;
    matrix.at(2, 3) = -(2 * camera.far * camera.near) / depth;
    matrix.at(3, 2) = -1;
    matrix.at(3, 3) = 0;
    return matrix;
}

}  // namespace

ViewProjection view_projection(const Camera& camera) {
    if (const std::string_view error = check_settings(camera); !error.empty()) return {{}, error};
    const Vec3 forward = direction_of(camera.target - camera.position);
    const Vec3 sideways = cross(forward, direction_of(camera.up));
    if (length_squared(sideways) < least_sine * least_sine) return {{}, "the camera's up lies along its line of sight"};
    const Matrix matrix = perspective(camera) * look_along(camera.position, forward, direction_of(sideways));
    if (!is_finite(matrix)) return {{}, "the camera's numbers are too large or too small to give a view"};
    return {matrix, {}};
}

Matrix model_matrix(Vec3 position, Vec3 rotation, Vec3 scale) {
    const Vec3 sin{maths::sin(rotation.x), maths::sin(rotation.y), maths::sin(rotation.z)};
    const Vec3 cos{maths::cos(rotation.x), maths::cos(rotation.y), maths::cos(rotation.z)};
    const auto scaled = [&](double x, double y, double z) { return Vec3{scale.x * x, scale.y * y, scale.z * z}; };
    return from_columns(
        scaled(cos.y * cos.z + sin.y * sin.x * sin.z, cos.x * sin.z, cos.y * sin.x * sin.z - sin.y * cos.z),
        scaled(sin.y * sin.x * cos.z - cos.y * sin.z, cos.x * cos.z, sin.y * sin.z + cos.y * sin.x * cos.z),
        scaled(sin.y * cos.x, -sin.x, cos.y * cos.x), position);
}

bool on_screen(const Matrix& matrix, const Bounds& bounds) {
    unsigned planes_all_are_outside = 0b111111;
    for (int corner = 0; corner < 8 && planes_all_are_outside != 0; ++corner) {
        const Vec3 point{((corner & 1) != 0 ? bounds.max : bounds.min).x,
                         ((corner & 2) != 0 ? bounds.max : bounds.min).y,
                         ((corner & 4) != 0 ? bounds.max : bounds.min).z};
        const double w = matrix.row_times(3, point);
        unsigned outside = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const double coordinate = matrix.row_times(axis, point);
            outside = outside << 2 | (coordinate < -w ? 1U : 0U) | (coordinate > w ? 2U : 0U);
        }
        planes_all_are_outside &= outside;
    }
    return planes_all_are_outside == 0;
}

}  // namespace cbp::space
