#include "yarn/titles.hpp"

#include <algorithm>
#include <set>

namespace cbp::yarn {

Titles::Titles(const Script& script) {
    for (const Node& node : script.nodes) {
        const auto [found, is_new] = numbers_.emplace(node.title.text, titles_.size());
        if (is_new) titles_.push_back({node.title.text});
        titles_[found->second].nodes.push_back(&node);
    }
}

const Title* Titles::find(const std::string& name) const {
    const auto found = numbers_.find(name);
    return found == numbers_.end() ? nullptr : &titles_[found->second];
}

std::string Titles::suggest(const std::string& name, const Diagnostics& so_far) const {
    if (so_far.is_full(Severity::error) || so_far.is_full(Severity::warning)) return {};
    std::vector<std::string> names;
    names.reserve(titles_.size());
    for (const Title& title : titles_) names.push_back(title.name);
    return did_you_mean(name, names);
}

const Title& Titles::usual_start() const { return find("Start") != nullptr ? *find("Start") : titles_.front(); }

std::vector<const Title*> Titles::entries() const {
    std::map<const Title*, std::vector<const Title*>> targets;
    std::set<const Title*> led_to;
    for (const Title& title : titles_) {
        const auto note = [&](const Statement& statement) {
            const bool goes = statement.kind == Statement::Kind::jump || statement.kind == Statement::Kind::detour;
            const Title* target =
                goes && statement.value.kind == Expr::Kind::text ? find(statement.value.name) : nullptr;
            if (target != nullptr && target != &title) led_to.insert(targets[&title].emplace_back(target));
        };
        for (const Node* node : title.nodes) for_each_statement(node->body, note);
    }

    std::vector<const Title*> entries;
    std::set<const Title*> reached;
    const auto enter = [&](const Title& entry) {
        entries.push_back(&entry);
        for (std::vector pending{&entry}; !pending.empty();) {
            const Title* title = pending.back();
            pending.pop_back();
            if (reached.insert(title).second)
                pending.insert(pending.end(), targets[title].begin(), targets[title].end());
        }
    };
    for (const Title& title : titles_) {
        if (title.name == "Start" || !led_to.contains(&title)) enter(title);
    }
    for (const Title& title : titles_) {
        if (!reached.contains(&title)) enter(title);
    }
    // A game most likely begins with Start.
    std::ranges::sort(entries, {}, [](const Title* title) { return std::pair(title->name != "Start", title); });
    return entries;
}

std::string full_name(const Node& node) {
    return node.when.empty() ? node.title.text : node.title.text + "." + node.subtitle.text;
}

}  // namespace cbp::yarn
