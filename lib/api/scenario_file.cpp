// Reading a scenario's files.
#include <fmt/format.h>

#include <filesystem>

#include "api/loading.hpp"
#include "base/float_mode.hpp"
#include "model/file_set.hpp"
#include "model/keys.hpp"
#include "syntax/yaml.hpp"

namespace cbp {
namespace api {
namespace {

namespace fs = std::filesystem;
using Contents = std::variant<std::string, LoadError>;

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

}  // namespace

FileLog::FileLog(const LoadOptions& options) : read_file_(reader_for(options)) {}

Contents FileLog::read(const std::string& path) {
    Contents contents = read_file_(path);
    const std::scoped_lock lock(mutex_);
    hashes_[path] = hash_of(contents);
    return contents;
}

FileLog::Hashes FileLog::hashes() const {
    const std::scoped_lock lock(mutex_);
    return hashes_;
}

bool FileLog::has_changed(const Hashes& since) const {
    return std::ranges::any_of(since, [&](const auto& file) { return hash_of(read_file_(file.first)) != file.second; });
}

const model::Test* test_named(const engine::ScenarioFile& file, const std::string& name) {
    const model::Test* test = file.find_test(name);
    if (test != nullptr || name.empty()) return test;
    std::vector<std::string> names;
    names.reserve(file.tests().size());
    for (const model::Test& known : file.tests()) names.push_back(known.name.text);
    throw Error(Error::Kind::not_found,
                fmt::format("{} has no test '{}'\n{}", file.path(), name,
                            names.empty() ? "it has no `tests`" : fmt::format("it has {}", fmt::join(names, ", "))));
}

std::vector<model::Override> overrides_of(const std::map<std::string, std::string>& params) {
    std::vector<model::Override> overrides;
    overrides.reserve(params.size());
    for (const auto& [name, value] : params) overrides.push_back({name, value});
    return overrides;
}

}  // namespace api

ScenarioFile::ScenarioFile(const std::string& path, const LoadOptions& options) {
    const DefaultFloatMode float_mode;
    api::ReadFiles read{std::filesystem::path(options.read_file ? "" : options.root) / path, options.text,
                        std::make_shared<api::FileLog>(options)};
    read.file = engine::ScenarioFile::open(read.path, read.text, std::bind_front(&api::FileLog::read, read.log));
    if (read.file.value) {
        for (const model::Test& test : read.file.value->tests()) read.tests.push_back({test.name.text, test.seeds});
    }
    read_ = std::make_shared<const api::ReadFiles>(std::move(read));
}

const std::vector<TestCase>& ScenarioFile::tests() const { return read_->tests; }

std::vector<std::string> ScenarioFile::included() const {
    const Sources& sources = *read_->file.sources;
    std::vector<std::string> paths;
    for (std::uint32_t file = 2; file <= sources.size(); ++file) {
        if (sources.path(file) != model::builtin_path) paths.push_back(sources.path(file));
    }
    return paths;
}

bool ScenarioFile::is_replay() const {
    const Sources& sources = *read_->file.sources;
    if (sources.size() == 0 || sources.text(1).find("replay") == std::string::npos) return false;
    Diagnostics ignored;
    const auto tree = syntax::parse_yaml(sources, 1, ignored);
    return tree && model::is_replay(*tree->root);
}

// A broken scenario must not pass unseen, so one telling key is enough, even misspelt.
bool ScenarioFile::is_foreign() const {
    const Sources& sources = *read_->file.sources;
    const std::array<std::string, 6> telling{"entities", "prefabs", "machines", "scenes", "dialogues", "expect"};
    if (sources.size() == 0) return false;
    const auto mentions = [&](const std::string& key) { return sources.text(1).find(key) != std::string::npos; };
    // Most scenarios are told by this, which spares parsing them again.
    if (std::ranges::any_of(telling, [&](const std::string& key) { return mentions("\n" + key + ":"); })) return false;

    Diagnostics ignored;
    const auto tree = syntax::parse_yaml(sources, 1, ignored);
    if (!tree) return std::ranges::none_of(telling, mentions) && !mentions("duration:") && !mentions("include:");
    if (!tree->root->is_map()) return !tree->root->is_null();

    std::size_t ours = 0;
    std::size_t others = 0;
    for (const auto& [key, value] : tree->root->entries) {
        const std::string& name = key->text();
        if (std::ranges::count(telling, name) > 0 || !did_you_mean(name, telling).empty()) return false;
        if (name != "name" && name != "description") ++(model::keys::scenario.find(name) != nullptr ? ours : others);
    }
    return others > ours;
}

std::vector<Problem> ScenarioFile::check(const std::map<std::string, std::string>& params) const {
    const DefaultFloatMode float_mode;
    const auto checked = read_->file.value ? read_->file.value->check(api::overrides_of(params)) : read_->file;
    return api::problems_of(checked.diagnostics, *checked.sources);
}

}  // namespace cbp
