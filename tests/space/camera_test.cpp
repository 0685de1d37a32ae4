#include "space/camera.hpp"

#include <gtest/gtest.h>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtx/euler_angles.hpp>

#include "space/dice.hpp"

namespace cbp::space {
namespace {

constexpr Camera square_view{{0, 0, 0}, {0, 0, -1}, {0, 1, 0}, 90, 1, 1, 100};

glm::dvec3 to_glm(Vec3 v) { return {v.x, v.y, v.z}; }

void expect_close(const Matrix& ours, const glm::dmat4& theirs) {
    for (int cell = 0; cell < 16; ++cell) {
        const double expected = theirs[cell / 4][cell % 4];
        EXPECT_NEAR(ours.cells[cell], expected, 1e-10 * (1 + std::abs(expected))) << "cell " << cell;
    }
}

TEST(Camera, MatricesAgreeWithGlm) {
    for (int seed = 0; seed < 200; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Camera camera{dice.vec(-50, 50),    dice.vec(-50, 50),     dice.vec(-1, 1),     dice.between(5, 170),
                            dice.between(0.5, 3), dice.between(0.01, 2), dice.between(3, 999)};
        const glm::dmat4 view = glm::perspective(glm::radians(camera.fov), camera.aspect, camera.near, camera.far) *
                                glm::lookAt(to_glm(camera.position), to_glm(camera.target), to_glm(camera.up));
        const Vec3 position = dice.vec(-50, 50);
        const Vec3 rotation = dice.vec(-720, 720);
        const Vec3 scale = dice.vec(-3, 3);
        const glm::dvec3 radians = glm::radians(to_glm(rotation));
        const glm::dmat4 model = glm::scale(glm::translate(glm::dmat4(1), to_glm(position)), to_glm(scale)) *
                                 glm::eulerAngleYXZ(radians.y, radians.x, radians.z);
        expect_close(view_projection(camera).matrix, view);
        expect_close(model_matrix(position, rotation, scale), model);
        expect_close(view_projection(camera).matrix * model_matrix(position, rotation, scale), view * model);
    }
}

TEST(Camera, QuarterTurnsAreExact) {
    EXPECT_EQ(model_matrix({1, 2, 3}, {0, 90, 0}, {1, 1, 2}).apply({1, 0, 0}), (Vec3{1, 2, 1}));
}

TEST(Camera, SaysWhyItHasNoView) {
    const auto expect_error = [](auto Camera::* field, auto value, std::string_view words) {
        Camera camera = square_view;
        camera.*field = value;
        const ViewProjection result = view_projection(camera);
        EXPECT_NE(result.error.find(words), std::string_view::npos) << result.error;
        EXPECT_EQ(result.matrix, Matrix{});
    };
    EXPECT_EQ(view_projection(square_view).error, "");
    expect_error(&Camera::target, Vec3{}, "own position");
    expect_error(&Camera::target, Vec3{0, -7, 0}, "line of sight");
    expect_error(&Camera::up, Vec3{}, "up is zero");
    for (const double fov : {0.0, 180.0, std::nan("")}) expect_error(&Camera::fov, fov, "fov");
    expect_error(&Camera::aspect, 0.0, "aspect");
    expect_error(&Camera::near, 0.0, "near plane");
    expect_error(&Camera::far, 1.0, "far plane");
    expect_error(&Camera::far, 1e308, "too large");
}

TEST(Camera, ABoxIsOffScreenOnlyIfWhollyOutsideOnePlane) {
    const auto shows = [](Vec3 centre, double size) {
        const Matrix matrix = view_projection(square_view).matrix * model_matrix(centre, {}, {size, size, size});
        return on_screen(matrix, {{-1, -1, -1}, {1, 1, 1}});
    };
    EXPECT_TRUE(shows({0, 0, -10}, 1));
    EXPECT_TRUE(shows({12, 0, -10}, 1));
    EXPECT_TRUE(shows({0, 0, 0}, 500));
    for (const Vec3 outside : {Vec3{12.1, 0, -10},
                               {-12.1, 0, -10},
                               {0, 12.1, -10},
                               {0, -12.1, -10},
                               {0, 0, 0.1},
                               {0, 0, 10},
                               {0, 0, -101.1}}) {
        EXPECT_FALSE(shows(outside, 1));
    }
}

}  // namespace
}  // namespace cbp::space
