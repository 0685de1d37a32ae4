// Finds the scenarios under some files and folders.
#pragma once

#include <cbp/scenario.hpp>
#include <string>
#include <vector>

namespace cbp::verify {

struct FoundScenario {
    std::string path;
    ScenarioFile file;
};

struct Discovery {
    std::vector<FoundScenario> scenarios;  // each once: in the order of the paths, and by name within a folder
    std::vector<std::string> included;     // left out, since another includes them
    std::vector<std::string> foreign;      // left out, since they are YAML for some other tool
    std::vector<std::string> traces;
    std::vector<std::string> yarn;  // paths that stand for the Yarn in the folders, which has no test of its own
};

// A file that is named is always taken for a scenario. In folders, hidden names, backup folders (`old~`) and links to
// folders are passed over. Throws FileError if a path does not exist or a folder cannot be read.
Discovery discover(const std::vector<std::string>& paths, unsigned threads);

bool is_named_like_a_scenario(const std::string& path);

}  // namespace cbp::verify
