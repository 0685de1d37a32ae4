// An input is a Yarn script, and then perhaps a test plan for it.
#include <filesystem>

#include "fuzz/support/inputs.hpp"
#include "fuzz/support/play.hpp"
#include "fuzz/support/target.hpp"

namespace cbp::fuzz {
namespace {

// Talks quickly, and takes whichever option is first.
constexpr std::string_view eager_player = R"yaml(
rate: 0.01
dialogues: {story: {yarn: story.yarn}}
entities:
  narrator: {components: {Speaker: {dialogue: story}}}
  player: {components: {DialogueController: {}}, init: push DialogueController.talk(narrator)}
input: {choose: [1, 2, 1, 1, 2, 1]}
duration: 100 ticks
include: testplan.yaml
)yaml";

}  // namespace

const bool takes_text = true;

std::vector<std::string> seeds() {
    std::vector<std::string> all = examples_of("yarn");
    for (const std::string& path : project_files({"tests/yarn"}, ".testplan")) {
        const std::string script = contents_of(std::filesystem::path(path).replace_extension(".yarn"));
        all.push_back(script);
        all.push_back(script + separator + contents_of(path));
    }
    return all;
}

void try_input(std::string_view input) {
    static const std::string host = contents_of(in_project("tests/yarn/testplan.yaml"));
    const std::vector<std::string_view> parts = parts_of(input);
    Files files{{"story.yarn", parts[0]}, {"testplan.yaml", host}, {"main.yaml", eager_player}};
    if (parts.size() > 1) files.emplace("story.testplan", parts[1]);
    load_and_play(parts.size() > 1 ? "story.testplan" : input.size() % 4 == 0 ? "story.yarn" : "main.yaml", files);
}

}  // namespace cbp::fuzz
