#include "space/mesh_files.hpp"

namespace cbp::space {
namespace {

std::variant<Mesh, LoadError> load_obj_text(const std::string& text) {
    return FakeFiles{{{"m.obj", text}}}.load("m.obj");
}

TEST(MeshFile, ErrorsNameTheFile) {
    expect_error(FakeFiles{}.load("art/m.obj"), "cannot load the mesh 'art/m.obj': no such file");
    expect_error(FakeFiles{}.load("m.fbx"), "only .obj, .gltf and .glb");
    expect_error(load_obj_text(""), "is empty");
    expect_error(load_obj_text("version https://git-lfs.github.com/spec/v1\n"), "Git LFS");
}

TEST(MeshFile, HasALimitOnItsSize) {
    expect_error(load_obj_text(std::string(Mesh::most_bytes, '\0')), "not an OBJ file");
    expect_error(load_obj_text(std::string(Mesh::most_bytes + 1, '\0')), "limit of 64 MiB");
}

TEST(Obj, ReadsPolygonsWithTheNumbersAsWritten) {
    FakeFiles files{{{"M.OBJ",
                      "\xEF\xBB\xBFv -0.7 0 0\r\nmtllib m.mtl\r\nv +1.1 0 0 1 0 0\r\n\tv 1 0.28 0 # top\r\n"
                      "v 0 .1 3e-1\r\nvn 0 0 1\r\nf 1//1 2//1 \\\r\n 3//1 4//1\r\nf -1 -2 -3 # back"}}};
    const Mesh mesh = mesh_of(files.load("M.OBJ"));
    EXPECT_EQ(mesh.vertex_count(), 4U);
    EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}, {0, 2, 3}, {3, 2, 1}}));
    EXPECT_EQ(mesh.bounds, (Bounds{{-0.7, 0, 0}, {1.1, 0.28, 0.3}}));
    EXPECT_EQ(files.asked_for.size(), 1U);
}

TEST(Obj, RejectsWhatTheLibraryWouldGuessAt) {
    const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    expect_error(load_obj_text(corners), "no triangles");
    expect_error(load_obj_text(corners + "v 1 2"), "line 4: a vertex needs three numbers");
    expect_error(load_obj_text(corners + "v 1,5 2 3"), "line 4: '1,5' is not a finite number");
    expect_error(load_obj_text(corners + "v 1 nan 3"), "'nan' is not a finite number");
    expect_error(load_obj_text(corners + "v 1 1e999 3"), "'1e999' is not a finite number");
    expect_error(load_obj_text(corners + "f 1 2"), "line 4: a face needs at least three corners");
    expect_error(load_obj_text(corners + "\nf 1 2 4"), "line 5: there is no vertex 4");
    expect_error(load_obj_text(corners + "f 0 1 2"), "there is no vertex 0");
    expect_error(load_obj_text(corners + "f 1 2 -4"), "there is no vertex -4");
    expect_error(load_obj_text(corners + "f 1 2 4294967297"), "not the number of a vertex");
    expect_error(load_obj_text(corners + "surf 0 1 0 1 1 2 3"), "not supported");
}

}  // namespace
}  // namespace cbp::space
