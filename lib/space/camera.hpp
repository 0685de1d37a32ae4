// The matrices that take a mesh to the screen, by GLM's conventions: right-handed, with depth from -1 to 1.
#pragma once

#include <string_view>

#include "space/bounds.hpp"
#include "space/matrix.hpp"

namespace cbp::space {

struct Camera {
    Vec3 position;
    Vec3 target;
    Vec3 up;
    double fov = 0;  // vertical, in degrees
    double aspect = 0;
    double near = 0;
    double far = 0;
};

struct ViewProjection {
    Matrix matrix;           // finite; the identity if there is an error
    std::string_view error;  // why the camera has no view, or empty
};

// perspective * lookAt
ViewProjection view_projection(const Camera& camera);

// translate * scale * rotateYXZ: it turns about z, then x, then y, and scales along the world's axes. In degrees.
Matrix model_matrix(Vec3 position, Vec3 rotation, Vec3 scale);

// For `view_projection * model_matrix` and a mesh's bounds: false only if they are wholly outside one clip plane.
bool on_screen(const Matrix& matrix, const Bounds& bounds);

}  // namespace cbp::space
