// Loading: from a file to something that can be run.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compile/compile.hpp"
#include "model/document.hpp"

namespace cbp::engine {

// A scenario, with one test and some overrides applied, compiled. Any number of runs and threads may share it.
struct Compiled {
    std::string path;
    Sources sources;
    model::Scenario model;
    program::Program program;
    std::shared_ptr<const compile::Compilation> opened;  // for fragments, if the program is open
};

// What loading gives: the thing if there were no errors, and the diagnostics with the sources that they point into.
template <class Thing>
struct Loaded {
    std::shared_ptr<const Thing> value;
    std::vector<Diagnostic> diagnostics;
    std::shared_ptr<const Sources> sources;

    std::string render(Severity least = Severity::error, bool colour = false) const {
        std::string text;
        for (const Diagnostic& diagnostic : diagnostics) {
            if (diagnostic.severity <= least) text += cbp::render(diagnostic, *sources, colour);
        }
        return text;
    }
};

// A file and its includes, read once. Its functions may be called from several threads.
class ScenarioFile {
public:
    // `text` takes the place of the file's contents. It gives a value even after errors, if there is anything to
    // compile, so that the compiler can add its own: those come with the first compile().
    static Loaded<ScenarioFile> open(const std::string& path, const std::optional<std::string>& text = {},
                                     const ReadFile& read_file = read_from_disk);

    const std::string& path() const { return path_; }
    const Sources& sources() const { return sources_; }
    const std::vector<model::Test>& tests() const { return document_.tests(); }
    const model::Test* find_test(const std::string& name) const;

    // A null test is the file as written. `edit` may change the model before it is compiled.
    Loaded<Compiled> compile(const model::Test* test, const std::vector<model::Override>& overrides,
                             compile::Options options = {}, void (*edit)(model::Scenario&) = nullptr) const;
    // What it declares, whatever errors it has.
    model::Scenario declarations(const model::Test* test) const;
    // Every error and warning, of the file as written and of each test.
    Loaded<ScenarioFile> check(const std::vector<model::Override>& overrides = {}) const;

private:
    std::string path_;
    Sources sources_;
    Diagnostics diagnostics_;
    model::Document document_;
    ReadFile read_file_;
};

}  // namespace cbp::engine
