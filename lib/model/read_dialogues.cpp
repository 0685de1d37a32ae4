#include <algorithm>

#include "base/text.hpp"
#include "model/importer.hpp"
#include "syntax/encoding.hpp"

namespace cbp::model {
namespace {

class DialogueReader {
public:
    explicit DialogueReader(Loader& loader) : loader_(loader) {}

    Dialogue read(const Name& name, const YamlNode& node) {
        const Fields fields = loader_.fields(&node, keys::dialogue);
        const YamlNode* nodes = fields["nodes"];
        Dialogue dialogue{name};
        std::vector<const YamlNode*> bodies;
        for (const auto& [key, body] : loader_.entries(nodes, "a map of nodes")) {
            const Name label = loader_.label(key, "the name of a node");
            if (label.text == "end") {
                loader_.error(label.span, "a node cannot be called 'end'",
                              "'to: end' ends the talk; choose another name");
            } else if (names_.define(label, loader_)) {
                dialogue.nodes.push_back({label});
                bodies.push_back(body);
            }
        }
        if (nodes != nullptr && (nodes->is_null() || (nodes->is_map() && nodes->entries.empty()))) {
            loader_.error(name.span, fmt::format("the dialogue '{}' has no nodes", name.text),
                          "list them under 'nodes'");
        }
        for (std::size_t i = 0; i < bodies.size(); ++i) read_node(*bodies[i], dialogue.nodes[i]);
        dialogue.start = read_edges(fields["start"]);
        if (dialogue.start.empty()) dialogue.start.push_back({name.span, nullptr, bodies.empty() ? Edge::end : 0});
        return dialogue;
    }

private:
    void read_node(const YamlNode& yaml, Node& node) {
        const Fields fields = loader_.fields(&yaml, keys::node);
        node.body = loader_.block(fields["do"]);
        node.lines = read_lines(fields["say"], false);
        NameTable ids("reply");
        std::size_t number = 0;
        const std::vector<const YamlNode*> replies = loader_.items(fields["replies"]);
        node.replies.reserve(replies.size());
        for (const YamlNode* item : replies) {
            Reply reply = read_reply(*item, ++number);
            if (ids.define(reply.id, loader_)) node.replies.push_back(std::move(reply));
        }
        node.next = read_edges(fields["next"]);
    }

    Reply read_reply(const YamlNode& node, std::size_t number) {
        const Fields fields = loader_.fields(&node, keys::reply);
        Reply reply{node.span, loader_.label(fields["id"], "an id")};
        if (reply.id.text.find_first_of(",().") != std::string::npos) {
            loader_.error(reply.id.span, fmt::format("'{}' cannot be the id of a reply", reply.id.text),
                          "offers are written with ',', '.' and brackets, so an id has none");
        }
        if (!reply.id) reply.id = {std::to_string(number), node.span};
        if (const YamlNode* each = loader_.code(fields["each"], "a selector")) {
            const auto selector = syntax::parse_selector(each->scalar, loader_.diagnostics());
            if (selector && loader_.tables.resolve(selector->kind, loader_) >= 0) reply.each = *selector;
        }
        reply.when = loader_.value(fields["when"]);
        reply.enabled = loader_.value(fields["enabled"]);
        const int once = loader_.choice(fields["once"], {"true", "false", "world"});
        if (once == 0) reply.once = Reply::Once::per_speaker;
        if (once == 2) reply.once = Reply::Once::per_world;
        reply.lines = read_lines(fields["say"], true);
        reply.body = loader_.block(fields["do"]);
        reply.to = read_edges(fields["to"]);
        return reply;
    }

    // `[Well, hello.]` may be one line or two, and only its author knows.
    void check_flow_lines(const YamlNode& list) {
        if (!list.flow || std::ranges::count_if(list.items, &YamlNode::plain) < 2) return;
        const std::string_view typed = loader_.sources().text(list.span);
        std::string as_one;
        append_quoted(as_one, syntax::one_line(typed.substr(1, typed.size() - 2)));
        std::string as_several;
        for (const YamlNode* item : list.items) {
            if (!as_several.empty()) as_several += ", ";
            if (item->is_scalar()) {
                append_quoted(as_several, item->text());
            } else {
                as_several += loader_.sources().text(item->span);
            }
        }
        loader_.error(
            list.span,
            fmt::format("YAML splits {} into {} lines at its commas", syntax::one_line(typed), list.items.size()),
            fmt::format("write: say: {}, or for separate lines: say: [{}]", as_one, as_several));
    }

    std::vector<Line> read_lines(const YamlNode* node, bool by_listener) {
        if (node == nullptr) return {};
        check_flow_lines(*node);
        std::vector<Line> lines;
        for (const YamlNode* item : node->is_list() ? node->items : std::vector{node}) {
            Line line{item->span, nullptr, nullptr, by_listener};
            if (!item->is_map()) {
                line.text = loader_.text(item);
            } else if (!loader_.is_misread(*item, keys::line)) {
                const Fields fields = loader_.fields(item, keys::line);
                line.text = loader_.text(loader_.words(fields["text"], "text"));
                line.seconds = loader_.value(fields["for"]);
                if (const int by = loader_.choice(fields["by"], {"speaker", "listener"}); by >= 0)
                    line.by_listener = by == 1;
            }
            if (!line.text) line.text = invalid_expression(item->span);
            lines.push_back(std::move(line));
        }
        return lines;
    }

    std::vector<Edge> read_edges(const YamlNode* node) {
        if (node != nullptr && loader_.items(node).empty()) loader_.expected(*node, "a node, 'end' or a list of edges");
        std::vector<Edge> edges;
        for (const YamlNode* item : loader_.items(node)) {
            Edge edge{item->span};
            const YamlNode* to = item;
            if (item->is_map()) {
                const Fields fields = loader_.fields(item, keys::edge);
                edge.when = loader_.value(fields["when"]);
                to = fields["to"];
            }
            const Name target = loader_.label(to, "a node or 'end'");
            const int number = target.text == "end" ? -1 : names_.resolve(target, loader_);
            if (number >= 0) edge.to = number;
            edges.push_back(std::move(edge));
        }
        return edges;
    }

    Loader& loader_;
    NameTable names_{"node"};
};

}  // namespace

void read_dialogues(Loader& loader) {
    for (const auto& [key, node] : loader.top_entries("dialogues")) {
        const Name name = loader.label(key, "the name of a dialogue");
        if (!loader.dialogues.define(name, loader)) continue;
        const bool is_yarn = loader.importer != nullptr && node->find("yarn") != nullptr;
        loader.scenario.dialogues.push_back(
            is_yarn ? loader.importer->build(name, loader.fields(node, keys::yarn_dialogue), loader)
                    : DialogueReader(loader).read(name, *node));
    }
}

}  // namespace cbp::model
