#include "model/document.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/limits.hpp"
#include "model/builtins.hpp"
#include "model/importer.hpp"
#include "syntax/encoding.hpp"

namespace cbp::model {

struct Document::Files {
    FileSet set;
    std::shared_ptr<const Importer> importer;
    std::unique_ptr<const syntax::YamlTree> builtins;
    std::vector<Test> tests;
    NameTable test_names{"test"};
    std::vector<const YamlNode*> test_nodes;
};

namespace {

std::optional<std::uint64_t> whole_number(std::string_view typed) {
    const std::string text = syntax::one_line(typed);
    std::uint64_t number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    return failure == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::vector<std::uint64_t> read_seeds(Reader& reader, const YamlNode* node) {
    const std::string hint = "write a whole number, a range such as 1..20, or a list";
    const std::vector<const YamlNode*> items = reader.items(node);
    if (node != nullptr && items.empty() && node->kind != YamlNode::Kind::invalid) {
        reader.error(node->span, "there are no seeds here", hint);
    }
    std::vector<std::uint64_t> seeds;
    for (const YamlNode* item : items) {
        const std::string_view text = item->text();
        const std::size_t dots = text.find("..");
        const auto first = whole_number(text.substr(0, dots));
        const auto last = dots == std::string_view::npos ? first : whole_number(text.substr(dots + 2));
        if (!first || !last) {
            reader.expected(*item, "a seed", hint);
        } else if (*last < *first) {
            reader.error(item->span, "this range of seeds runs backwards", fmt::format("write {}..{}", *last, *first));
        } else if (*last - *first >= limits::test_seeds - seeds.size()) {
            reader.error(item->span, fmt::format("a test has more than {} seeds", limits::test_seeds),
                         "use 'sweep' for more");
        } else if (reader.afford(*last - *first, item->span)) {
            for (std::uint64_t i = 0; i <= *last - *first; ++i) seeds.push_back(*first + i);
        }
    }
    return seeds;
}

// Of a key that holds one value, the includer's wins.
const YamlNode* single_value(Loader& loader, std::string_view key) {
    const std::vector<const YamlNode*> values = loader.top_values(key);
    if (values.empty()) return nullptr;
    const YamlNode& last = *values.back();
    for (const YamlNode* earlier : values) {
        if (earlier->text() == last.text() || loader.files.includes(last.span.file, earlier->span.file)) continue;
        loader.conflict(last.span, fmt::format("two included files disagree about '{}'", key),
                        "settle it in a file that includes both", earlier->span, "the other value is here");
    }
    return &last;
}

std::string caption(Loader& loader, std::string_view key) {
    const std::vector<const YamlNode*> values = loader.top_values(key);
    const YamlNode* node = values.empty() || values.back()->is_null() ? nullptr : loader.scalar(values.back(), "text");
    return node != nullptr ? node->text() : "";
}

void read_settings(Loader& loader) {
    Scenario& scenario = loader.scenario;
    scenario.span = {loader.files.files.back().source, 0, 0};
    scenario.name = caption(loader, "name");
    if (scenario.name.empty())
        scenario.name = std::filesystem::path(loader.sources().path(scenario.span.file)).stem().string();
    scenario.description = caption(loader, "description");
    scenario.rate = loader.value(single_value(loader, "rate"));
    scenario.seed = loader.value(single_value(loader, "seed"));
    scenario.duration = loader.value(single_value(loader, "duration"));
    scenario.until = loader.value(single_value(loader, "until"));
}

// The words after `send`. That is close enough for a warning, and far cheaper than building each test.
void find_sent_commands(const YamlNode& node, std::vector<std::string>& commands) {
    std::string_view before;
    syntax::for_each_word(node.text(), [&](std::string_view word) {
        if (before == "send") commands.emplace_back(word);
        before = word;
    });
    for (const YamlNode* item : node.items) find_sent_commands(*item, commands);
    for (const YamlEntry& entry : node.entries) find_sent_commands(*entry.value, commands);
}

void import_dialogues(const FileSet& set, Importer& importer, const ReadFile& read_file, Reader& reader) {
    for (const ScenarioFile& file : set.files) {
        const YamlNode* dialogues = file.tree->root->find("dialogues");
        if (dialogues == nullptr) continue;
        for (const YamlEntry& dialogue : dialogues->entries) {
            if (const YamlNode* files = dialogue.value->find("yarn")) importer.read(*files, read_file, reader);
        }
    }
}

}  // namespace

std::optional<Document> Document::read(const std::string& path, const std::optional<std::string>& text,
                                       Sources& sources, Diagnostics& diagnostics, const ReadFile& read_file,
                                       std::shared_ptr<Importer> importer) {
    Reader reader(sources, diagnostics);
    const ReadFile read_given = [&](const std::string& wanted) {
        return text && wanted == path ? *text : read_file(wanted);
    };
    std::optional<FileSet> set = read_files(path, text, read_given, importer.get(), reader);
    if (!set) return std::nullopt;
    if (const YamlNode& root = *set->files.back().tree->root; !root.is_map()) {
        if (root.is_null())
            reader.error(root.span, "the file is empty", "a scenario starts with keys such as 'entities:'");
        return std::nullopt;
    }

    auto files = std::make_shared<Files>();
    files->set = std::move(*set);
    const std::uint32_t builtins = sources.add(std::string(builtin_path), builtin_source_for(files->set));
    files->builtins = syntax::parse_yaml(sources, builtins, diagnostics);
    const std::span<const ScenarioFile> all = files->set.files;
    const bool replays = reader.flag(all.back().tree->root->find("replay"));
    for (const ScenarioFile& file : replays ? all.last(1) : all) {
        for (const auto& [key, node] : reader.entries(file.tree->root->find("tests"), "a map of tests")) {
            if (key->text().empty()) reader.expected(*key, "the name of a test");
            Test test{{key->text(), key->span}, read_seeds(reader, reader.fields(node, keys::test)["seeds"])};
            if (!files->test_names.define(test.name, reader)) continue;
            files->tests.push_back(std::move(test));
            files->test_nodes.push_back(node);
        }
    }
    if (importer) import_dialogues(files->set, *importer, read_given, reader);
    files->importer = std::move(importer);
    Document document;
    document.files_ = std::move(files);
    return document;
}

const std::vector<Test>& Document::tests() const { return files_->tests; }

Scenario Document::build(const Test* test, const std::vector<Override>& overrides, Sources& sources,
                         Diagnostics& diagnostics) const {
    const int number = test != nullptr ? files_->test_names.find(test->name.text) : -1;
    Loader loader(files_->set, number >= 0 ? files_->test_nodes[number] : nullptr, sources, diagnostics);
    loader.importer = files_->importer.get();
    loader.set_builtin_file(files_->builtins->root->span.file);

    read_settings(loader);
    read_tables(loader);
    read_params(loader, overrides);
    read_world(loader);
    read_commands(loader);
    read_functions(loader);
    read_components(loader, *files_->builtins->root);
    read_machines(loader);
    read_dialogues(loader);
    read_prefabs(loader);
    read_grids(loader);
    read_entities_and_scenes(loader);
    read_input(loader);
    read_expectations(loader);
    read_measures(loader);
    read_explore(loader);
    if (test == nullptr) {
        for (const YamlNode* node : files_->test_nodes) find_sent_commands(*node, loader.scenario.sent_by_tests);
    }
    return std::move(loader.scenario);
}

}  // namespace cbp::model
