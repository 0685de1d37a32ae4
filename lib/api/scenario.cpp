#include <fmt/format.h>

#include <filesystem>

#include "api/loaded.hpp"
#include "api/problems.hpp"
#include "base/float_mode.hpp"
#include "compile/compilation.hpp"
#include "syntax/encoding.hpp"
#include "syntax/to_yaml.hpp"

namespace cbp {
namespace api {
namespace {

namespace fs = std::filesystem;
using Contents = std::variant<std::string, LoadError>;

static_assert(LoadOptions::most_ticks == limits::ticks);

// The reason is the same whether or not anything is there, so that it tells nothing about the rest of the disk.
Contents read_within(const fs::path& root, const std::string& path) {
    const auto outside = [] { return LoadError{"there is no such file inside the root folder"}; };
    std::error_code failure;
    const fs::path real = fs::canonical(path, failure);
    if (failure || path.find('\0') != std::string::npos) return outside();
    const bool inside = std::mismatch(root.begin(), root.end(), real.begin(), real.end()).first == root.end();
    return inside ? read_from_disk(real.string()) : outside();
}

ReadFile reader_for(const LoadOptions& options) {
    if (options.read_file) {
        return [read = options.read_file](const std::string& path) {
            std::optional<std::string> bytes = read(path);
            return bytes ? Contents(std::move(*bytes)) : LoadError{"there is no such file"};
        };
    }
    if (options.root.empty()) return read_from_disk;
    std::error_code failure;
    fs::path root = fs::canonical(options.root, failure);
    if (failure) throw invalid(fmt::format("cannot use the root folder '{}': {}", options.root, failure.message()));
    return [root = std::move(root)](const std::string& path) { return read_within(root, path); };
}

std::size_t hash_of(const Contents& contents) {
    const auto* bytes = std::get_if<std::string>(&contents);
    return bytes != nullptr ? std::hash<std::string>()(*bytes) : 0;
}

template <class Thing>
std::shared_ptr<const Thing> or_throw(engine::Loaded<Thing> loaded) {
    if (!loaded.value) throw error_of(loaded.diagnostics, *loaded.sources);
    return std::move(loaded.value);
}

const model::Test* test_named(const engine::ScenarioFile& file, const std::string& name) {
    const model::Test* test = file.find_test(name);
    if (test != nullptr || name.empty()) return test;
    std::vector<std::string> known;
    known.reserve(file.tests().size());
    for (const model::Test& one : file.tests()) known.push_back(one.name.text);
    throw not_found(fmt::format("{} has no test '{}'", file.path(), name), name, known);
}

// Native components are declared by a file of the same stem, which includes the scenario.
std::shared_ptr<const engine::ScenarioFile> with_components(const std::string& path, const LoadOptions& options,
                                                            const ReadFile& read_file, const std::string& components) {
    const fs::path own = fs::path(path).lexically_normal();
    const std::string text = components + "include: " + syntax::to_yaml(own.filename().string());
    const auto read = [own, main = options.text, read_file](const std::string& wanted) {
        return main && fs::path(wanted).lexically_normal() == own ? Contents(*main) : read_file(wanted);
    };
    return or_throw(engine::ScenarioFile::open(fs::path(own).replace_extension(".native").string(), text, read));
}

std::shared_ptr<const Loaded> load(const std::string& given, const LoadOptions& options) {
    const DefaultFloatMode float_mode;
    const std::string path = (fs::path(options.read_file ? "" : options.root) / given).string();
    const ReadFile reader = reader_for(options);
    const auto files = std::make_shared<std::map<std::string, std::size_t>>();
    // Once it is loaded, nothing more is read.
    const ReadFile noting = [reader, noted = std::weak_ptr(files)](const std::string& wanted) -> Contents {
        const auto list = noted.lock();
        if (!list) return LoadError{"the scenario does not use this file"};
        Contents contents = reader(wanted);
        (*list)[wanted] = hash_of(contents);
        return contents;
    };
    auto file = or_throw(engine::ScenarioFile::open(path, options.text, noting));
    std::vector<Hosted> hosted;
    const Host& host = options.host;
    if (!host.reactions.empty() || !host.functions.empty() || !host.components.empty()) {
        const model::Scenario declared = file->declarations(test_named(*file, options.test));
        hosted = hosted_by(host, declared);
        const std::string missing = missing_components(host, declared);
        if (!missing.empty()) file = with_components(path, options, noting, missing);
    }

    compile::Options chosen{.traces = options.events, .ticks = options.ticks, .open = true};
    if (!options.optimise) chosen.passes = compile::Passes::none();
    chosen.hosted.reserve(hosted.size());
    for (const Hosted& code : hosted) chosen.hosted.push_back(name_of(code));
    std::vector<model::Override> overrides;
    overrides.reserve(options.params.size());
    for (const auto& [name, value] : options.params) overrides.push_back({name, value});
    auto compiled = or_throw(file->compile(test_named(*file, options.test), overrides, chosen));
    auto loaded = std::make_shared<Loaded>(std::move(compiled), options, std::move(hosted));
    loaded->read_file = reader;
    loaded->files = *files;
    check_hosted(*loaded);
    return loaded;
}

Machine::Transition describe(const model::Transition& transition, const Sources& sources) {
    std::vector<std::string> words;
    words.reserve(transition.on.size());
    for (const syntax::Name& command : transition.on) words.push_back((words.empty() ? "on " : "or ") + command.text);
    if (transition.after) words.push_back("after " + syntax::one_line(sources.text(transition.after->span)));
    if (transition.when) words.push_back("when " + syntax::to_text(*transition.when));
    if (transition.to_previous) words.emplace_back("to previous");
    return {transition.to, fmt::format("{}", fmt::join(words, " ")), sources.locate(transition.span).line};
}

std::string in_utf8(const std::u32string& characters) {
    std::string text;
    for (const char32_t character : characters) text += syntax::to_utf8(character);
    return text;
}

}  // namespace

Loaded::Loaded(std::shared_ptr<const engine::Compiled> from, const LoadOptions& options, std::vector<Hosted> code)
    : compiled(std::move(from)),
      test(options.test),
      overridden(compile::keys_of(options.params)),
      hosted(std::move(code)),
      fragments(*compiled) {
    for (Id table = 0; table < compiled->program.shapes.size(); ++table) fields.emplace_back(*compiled->opened, table);
}

}  // namespace api

Scenario::Scenario(const std::string& path, const LoadOptions& options) : loaded_(api::load(path, options)) {}

bool Scenario::is_stale() const {
    return std::ranges::any_of(
        loaded_->files, [&](const auto& file) { return api::hash_of(loaded_->read_file(file.first)) != file.second; });
}

const std::string& Scenario::name() const { return loaded_->compiled->program.name; }
double Scenario::rate() const { return loaded_->compiled->program.rate; }
std::uint64_t Scenario::duration() const { return loaded_->compiled->program.duration; }
std::vector<std::string> Scenario::components() const {
    return compile::keys_of(loaded_->compiled->opened->components);
}

std::vector<std::string> Scenario::keys() const {
    std::vector<std::string> names;
    std::ranges::transform(loaded_->compiled->program.keys, std::back_inserter(names), &program::Key::name);
    std::ranges::sort(names);
    return names;
}

std::vector<std::string> Scenario::commands() const {
    const compile::Names& handled = loaded_->compiled->opened->survey.handled;
    return {handled.begin(), handled.end()};
}

std::vector<Machine> Scenario::machines() const {
    constexpr std::array kinds{"leaf", "compound", "parallel", "shallow_history", "deep_history"};
    std::vector<Machine> machines;
    for (const model::Machine& machine : loaded_->compiled->model.machines) {
        std::vector<Machine::State>& states = machines.emplace_back(Machine{machine.name.text}).states;
        for (const model::State& state : machine.states) {
            states.push_back(
                {state.name.text, kinds[static_cast<std::size_t>(state.kind)], state.parent, state.initial});
            for (const auto* list : {&state.interrupts, &state.transitions}) {
                for (const model::Transition& transition : *list)
                    states.back().transitions.push_back(api::describe(transition, loaded_->compiled->sources));
            }
        }
    }
    return machines;
}

std::vector<Grid> Scenario::grids() const {
    std::vector<Grid> grids;
    for (const model::Grid& grid : loaded_->compiled->model.grids) {
        grids.push_back({grid.name.text, {}, api::in_utf8(grid.solid)});
        std::ranges::transform(grid.rows, std::back_inserter(grids.back().rows), api::in_utf8);
    }
    return grids;
}

}  // namespace cbp
