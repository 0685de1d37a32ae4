// Usage: load model|tree|events FILE
// Loads a scenario as far as its checked model; or has yaml-cpp alone build its tree, or only report its events.
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <fstream>

#include "model/document.hpp"

namespace {

struct Ignorer final : YAML::EventHandler {
    using Mark = const YAML::Mark&;
    using Text = const std::string&;

    void OnDocumentStart(Mark) override {}
    void OnDocumentEnd() override {}
    void OnNull(Mark, YAML::anchor_t) override {}
    void OnAlias(Mark, YAML::anchor_t) override {}
    void OnScalar(Mark, Text, YAML::anchor_t, Text) override {}
    void OnSequenceStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
    void OnSequenceEnd() override {}
    void OnMapStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
    void OnMapEnd() override {}
};

bool load_model(const std::string& path) {
    cbp::Sources sources;
    cbp::Diagnostics diagnostics;
    const auto document = cbp::model::Document::read(path, {}, sources, diagnostics);
    if (document) document->build(nullptr, {}, sources, diagnostics);
    return !diagnostics.has_errors();
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const std::string_view way = argv[1];
    if (way == "model") return load_model(argv[2]) ? 0 : 1;
    std::ifstream file(argv[2]);
    if (way == "tree") return YAML::Load(file).IsMap() ? 0 : 1;
    Ignorer ignorer;
    return YAML::Parser(file).HandleNextDocument(ignorer) ? 0 : 1;
}
