#include "yarn/importer.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>

#include "model/importer.hpp"
#include "yarn/check.hpp"
#include "yarn/files.hpp"
#include "yarn/plan.hpp"
#include "yarn/stand_in.hpp"
#include "yarn/steps.hpp"

namespace cbp::yarn {
namespace {

using syntax::YamlNode;

std::vector<Opening> openings_in(const YamlNode& start, const Titles& titles, model::Loader& loader) {
    std::vector<Opening> openings;
    if (loader.items(&start).empty()) loader.expected(start, "a node or a list of edges");
    for (const YamlNode* item : loader.items(&start)) {
        Opening opening{item->span};
        const YamlNode* to = item;
        if (item->is_map()) {
            const model::Fields fields = loader.fields(item, model::keys::edge);
            opening.when = loader.value(fields["when"]);
            to = fields["to"];
        }
        const Name node = loader.label(to, "a node");
        opening.title = titles.find(node.text);
        if (node && opening.title == nullptr && node.text != "end")
            loader.error(node.span, fmt::format("there is no node '{}'", node.text),
                         titles.suggest(node.text, loader.diagnostics()));
        openings.push_back(std::move(opening));
    }
    return openings;
}

std::vector<Opening> openings_by_name(const Code& code, const Titles& titles) {
    std::vector<Opening> openings;
    for (const Title& title : titles.all()) {
        const ExprPtr is_named =
            code.apply(Operator::equal, {code.field(code.name("Speaker"), "name"), code.text(title.name)});
        openings.push_back({title.span(), is_named, &title});
    }
    openings.push_back({code.span, nullptr, &titles.usual_start()});
    return openings;
}

std::vector<Opening> entries_of(const Titles& titles) {
    std::vector<Opening> openings;
    for (const Title* entry : titles.entries()) openings.push_back({entry->span(), nullptr, entry});
    return openings;
}

class YarnImporter final : public model::Importer {
public:
    std::optional<std::string> scenario_for(const std::string& path, const ReadFile& read_file) const override {
        return stand_in_for(path, read_file);
    }

    void read(const YamlNode& files, const ReadFile& read_file, model::Reader& reader) override {
        std::vector<Name> paths;
        std::vector<std::string> key;
        if (reader.items(&files).empty())
            reader.expected(files, "the path of a .yarn file, a folder or a .yarnproject");
        for (const YamlNode* item : reader.items(&files)) {
            if (reader.scalar(item, "a path") == nullptr) continue;
            key.push_back(std::filesystem::path(model::path_beside(reader.sources(), item->span.file, item->text()))
                              .lexically_normal());
            paths.push_back({key.back(), item->span});
        }
        if (paths.empty()) return;
        const auto [found, is_new] = by_paths_.emplace(key, scripts_.size());
        by_node_.emplace(&files, found->second);
        if (!is_new) return;
        std::optional<Script>& script =
            scripts_.emplace_back(read_script(paths, read_file, reader.sources(), reader.diagnostics()));
        if (script && !check_names(*script, reader.sources(), reader.diagnostics())) script.reset();
    }

    model::Dialogue build(const Name& name, const model::Fields& fields, model::Loader& loader) const override {
        const auto found = by_node_.find(fields["yarn"]);
        std::optional<Script> script = found != by_node_.end() ? scripts_[found->second] : std::nullopt;
        try {
            if (script && check_types(*script, loader.scenario, loader.diagnostics()))
                return lower(*script, found->second + 1, name, fields, loader);
        } catch (const Mistake& mistake) {
            loader.error(mistake.span, mistake.message, mistake.hint);
        }
        return {name, {{name.span}}};
    }

private:
    static model::Dialogue lower(const Script& script, std::size_t number, const Name& name,
                                 const model::Fields& fields, model::Loader& loader) {
        const Titles titles(script);
        Memory memory(script, number, loader.scenario.world);
        Translator translator(script, titles, loader.scenario, memory, loader.diagnostics());
        const auto& [first, best, least_seen, random] = saliency_names;
        const int named = loader.choice(fields["saliency"], {first, best, least_seen, random});
        Saliency saliency = named < 0 ? Saliency::best_least_recently_seen : static_cast<Saliency>(named);
        if (const auto plan =
                script.plan != 0 ? parse_plan(loader.sources(), script.plan, loader.diagnostics()) : std::nullopt) {
            saliency = plan->saliency.value_or(saliency);
            add_input(*plan, titles, loader.scenario, loader.diagnostics());
        }
        const YamlNode* start = fields["start"];
        std::vector<Opening> openings =
            start != nullptr ? openings_in(*start, titles, loader) : openings_by_name({name.span}, titles);
        if (openings.empty()) openings.push_back({name.span});

        model::Dialogue dialogue{name};
        dialogue.steps = write_steps(openings, saliency, translator);
        write_outline(start != nullptr ? openings : entries_of(titles), loader.sources(), titles, dialogue);
        return dialogue;
    }

    // Dialogues that name the same files share one script, and so what it remembers.
    std::deque<std::optional<Script>> scripts_;
    std::map<std::vector<std::string>, std::size_t> by_paths_;
    std::map<const YamlNode*, std::size_t> by_node_;
};

}  // namespace

std::shared_ptr<model::Importer> make_importer() { return std::make_shared<YarnImporter>(); }

}  // namespace cbp::yarn
