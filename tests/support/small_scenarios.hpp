#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cbp::testing {

// The paths of hand-written scenarios that cover the core of the language, and are quick to run.
inline std::vector<std::string> small_scenarios() {
    std::vector<std::string> paths;
    for (const auto& file : std::filesystem::directory_iterator(CBP_SOURCE_DIR "/tests/acceptance/core")) {
        if (file.path().extension() == ".yaml") paths.push_back(file.path().string());
    }
    for (const char* name : {"components", "conversation", "device", "flow", "logo_poster", "monkey", "reactions"})
        paths.push_back(std::string(CBP_SOURCE_DIR "/scenarios/") + name + ".yaml");
    return paths;
}

}  // namespace cbp::testing
