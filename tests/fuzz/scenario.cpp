// An input is a scenario, and then perhaps `part.yaml` and `mesh.obj`.
#include "fuzz/support/inputs.hpp"
#include "fuzz/support/play.hpp"
#include "fuzz/support/target.hpp"
#include "support/scenario_generator.hpp"

namespace cbp::fuzz {
namespace {

constexpr std::uint64_t generated_seeds = 8;

// No change to a comment can find anything.
std::string without_comment_lines(std::string_view text) {
    std::string kept;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
        if (!line.substr(std::min(line.find_first_not_of(' '), line.size())).starts_with("# ")) kept += line;
        text.remove_prefix(line.size());
    }
    return kept;
}

}  // namespace

const bool takes_text = true;

std::vector<std::string> seeds() {
    std::vector<std::string> all = examples_of("yaml");
    for (const std::string& path : project_files({"scenarios", "tests/acceptance", "tests/language"}, ".yaml"))
        all.push_back(without_comment_lines(contents_of(path)));
    for (std::uint64_t seed = 0; seed < generated_seeds; ++seed) all.push_back(testing::generate_scenario(seed));
    all.push_back(std::string("include: part.yaml\nentities: {a: {prefab: p}, eye: {components: {Camera: {}}}}\n") +
                  separator + "prefabs: {p: {components: {MeshFilter: {mesh: mesh.obj}, MeshRenderer: {}}}}\n" +
                  separator + contents_of(in_project("scenarios/pyramid.obj")));
    return all;
}

void try_input(std::string_view input) {
    std::vector<std::string_view> parts = parts_of(input);
    parts.resize(3);
    load_and_play("main.yaml", {{"main.yaml", parts[0]}, {"part.yaml", parts[1]}, {"mesh.obj", parts[2]}});
}

}  // namespace cbp::fuzz
