#include "engine/scenario.hpp"

#include <algorithm>

#include "model/lint.hpp"
#include "yarn/importer.hpp"

namespace cbp::engine {

Loaded<ScenarioFile> ScenarioFile::open(const std::string& path, const std::optional<std::string>& text,
                                        const ReadFile& read_file) {
    const auto file = std::make_shared<ScenarioFile>();
    file->path_ = path;
    file->read_file_ = read_file;
    std::optional<model::Document> document =
        model::Document::read(path, text, file->sources_, file->diagnostics_, read_file, yarn::make_importer());
    if (!document) return {nullptr, file->diagnostics_.sorted(), {file, &file->sources_}};
    file->document_ = std::move(*document);
    return {file, {}, {file, &file->sources_}};
}

const model::Test* ScenarioFile::find_test(const std::string& name) const {
    const auto found = std::ranges::find_if(tests(), [&](const model::Test& test) { return test.name.text == name; });
    return found == tests().end() ? nullptr : &*found;
}

Loaded<Compiled> ScenarioFile::compile(const model::Test* test, const std::vector<model::Override>& overrides,
                                       compile::Options options, void (*edit)(model::Scenario&)) const {
    const auto compiled = std::make_shared<Compiled>(Compiled{path_, sources_});
    Diagnostics diagnostics = diagnostics_;
    options.read_file = read_file_;
    compiled->model = document_.build(test, overrides, compiled->sources, diagnostics);
    if (edit != nullptr) edit(compiled->model);
    std::optional<program::Program> program =
        compile::compile(compiled->model, options, compiled->sources, diagnostics, &compiled->opened);
    if (program) compiled->program = std::move(*program);
    return {program ? compiled : nullptr, diagnostics.sorted(), {compiled, &compiled->sources}};
}

model::Scenario ScenarioFile::declarations(const model::Test* test) const {
    Sources sources = sources_;
    Diagnostics ignored;
    return document_.build(test, {}, sources, ignored);
}

Loaded<ScenarioFile> ScenarioFile::check(const std::vector<model::Override>& overrides) const {
    const auto sources = std::make_shared<Sources>(sources_);
    Diagnostics all = diagnostics_;
    const auto check_one = [&](const model::Test* test) {
        // The compiler holds back follow-on messages once there is an error, so each test starts afresh.
        Diagnostics own = diagnostics_;
        const model::Scenario scenario = document_.build(test, overrides, *sources, own);
        compile::compile(scenario, {.read_file = read_file_}, *sources, own);
        if (!own.has_errors()) (test == nullptr ? model::lint : model::lint_script)(scenario, own);
        for (const Diagnostic& diagnostic : own.sorted()) all.add(diagnostic);
    };
    check_one(nullptr);
    for (const model::Test& test : tests()) check_one(&test);
    return {all.has_errors() ? nullptr : std::make_shared<ScenarioFile>(*this), all.sorted(), sources};
}

}  // namespace cbp::engine
