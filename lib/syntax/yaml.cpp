#include "syntax/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "base/limits.hpp"
#include "syntax/encoding.hpp"
#include "syntax/yaml_collection.hpp"
#include "syntax/yaml_scalar.hpp"
#include "syntax/yaml_traps.hpp"

namespace cbp::syntax {
namespace {

using Kind = YamlNode::Kind;

constexpr std::array<std::string_view, 4> null_words{"null", "Null", "NULL", "~"};

// Thrown to stop yaml-cpp.
struct GiveUp {
    Diagnostic why;
};

[[noreturn]] void give_up(Span span, std::string message, std::string hint) {
    throw GiveUp{{Severity::error, span, std::move(message), std::move(hint)}};
}

[[noreturn]] void too_many_nodes(Span span) {
    give_up(span, fmt::format("the file has more than {} values, counting what its aliases repeat", limits::yaml_nodes),
            "use prefabs and 'count' for what repeats");
}

class TreeBuilder final : public YAML::EventHandler {
public:
    TreeBuilder(YamlTree& tree, const Sources& sources, std::uint32_t file, Diagnostics& diagnostics)
        : tree_(tree), sources_(sources), source_(sources.text(file)), file_(file), diagnostics_(diagnostics) {}

    Span at(const YAML::Mark& mark) const {
        const auto offset = static_cast<std::uint32_t>(std::min<std::size_t>(std::max(mark.pos, 0), source_.size()));
        return {file_, offset, offset};
    }

    // The last quoted scalar, if it spans lines: a quote left open is closed by the next one, wherever that is.
    Span runaway_quote() const { return runaway_quote_; }

    void OnDocumentStart(const YAML::Mark& mark) override {
        if (tree_.root == nullptr) return;
        const std::string_view rest = source_.substr(at(mark).begin);
        if (!rest.starts_with("---")) throw YAML::ParserException(mark, "text after the end of the document");
        if (rest.find_first_not_of(" \n", 3) == std::string_view::npos) return;
        give_up(at(mark), "a second YAML document starts here", "keep one in a file, and join files with 'include'");
    }
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const std::size_t start = skip_anchor(source_, at(mark).begin);
        if (const std::string_view word = null_word_at(start); !word.empty()) {
            OnScalar(mark, "?", anchor, std::string(word));
            return;
        }
        // The mark is that of whatever comes next.
        const bool is_value = !open_.empty() && open_.back().node->is_map() && !expects_key();
        YamlNode& node = make(Kind::empty, is_value ? children_.back()->span : Span{file_, end_, end_});
        if (source_.substr(start).starts_with('!')) refuse_tag(node, start);
        attach({&node}, anchor);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const Span span = at(mark);
        end_ = static_cast<std::uint32_t>(std::min(source_.find_first_of(" \t\n,]}", span.begin), source_.size()));
        if (anchor >= anchors_.size() || anchors_[anchor].node == nullptr) {
            give_up(span, "this alias is inside what it stands for", "an alias can only repeat something finished");
        }
        const Subtree target = anchors_[anchor];
        check_depth(open_.size() + target.height, span);
        count(target.nodes, target.bytes, span);
        attach(target, YAML::NullAnchor);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  const std::string& value) override {
        const auto start = static_cast<std::uint32_t>(skip_anchor(source_, at(mark).begin));
        YamlNode& node = make(Kind::scalar, {file_, start, start});
        node.is_key = expects_key();
        if (source_.substr(start).starts_with('!')) {
            refuse_tag(node, start);
        } else if (!is_utf8(value)) {
            node.kind = Kind::invalid;
            diagnostics_.error(node.span, "an escape here gives no valid character", "write it as \\uXXXX");
        } else {
            node.scalar.text = value;
            if (!locate_scalar(node, source_)) give_up(node.span, "this quote is never closed", "add the closing one");
            if (source_[start] == '"' || source_[start] == '\'') {
                runaway_quote_ = sources_.text(node.span).find('\n') != std::string_view::npos ? node.span : Span{};
            }
        }
        end_ = node.span.end;
        count(0, value.size(), node.span);
        attach({&node, 1, value.size()}, anchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value style) override {
        open(Kind::list, mark, tag, anchor, style);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value style) override {
        open(Kind::map, mark, tag, anchor, style);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    // The sizes are those with every alias expanded, which is what a reader of the tree pays for.
    struct Subtree {
        YamlNode* node = nullptr;
        std::size_t nodes = 1;
        std::size_t bytes = 0;
        std::size_t height = 0;
    };
    struct Open : Subtree {
        YAML::anchor_t anchor = YAML::NullAnchor;
        std::size_t first_child = 0;  // in `children_`
    };

    bool expects_key() const {
        return !open_.empty() && open_.back().node->is_map() && (children_.size() - open_.back().first_child) % 2 == 0;
    }

    // yaml-cpp reports these words as it does an absent value, for which `start` may be at the next key.
    std::string_view null_word_at(std::size_t start) const {
        if (start < end_) return {};
        for (const std::string_view word : null_words) {
            if (!source_.substr(start).starts_with(word)) continue;
            const std::size_t next = source_.find_first_not_of(" \t", start + word.size());
            const std::string_view followers = expects_key() ? ":,}" : "\n#,]}";
            if (next == std::string_view::npos || followers.find(source_[next]) != std::string_view::npos) return word;
        }
        return {};
    }

    void refuse_tag(YamlNode& node, std::size_t start) {
        const auto offset = static_cast<std::uint32_t>(start);
        diagnostics_.add(tag_error(sources_, {file_, offset, offset}));
        node.kind = Kind::invalid;
    }

    static void check_depth(std::size_t depth, Span span) {
        if (depth <= limits::yaml_depth) return;
        give_up(span, fmt::format("lists and maps are nested more than {} deep", limits::yaml_depth), "flatten them");
    }

    void count(std::size_t nodes, std::size_t bytes, Span span) {
        nodes_ += nodes;
        bytes_ += bytes;
        if (nodes_ > limits::yaml_nodes) too_many_nodes(span);
        if (bytes_ > limits::file_bytes) {
            give_up(span, fmt::format("aliases make the file larger than {} MiB", limits::file_bytes >> 20),
                    "use prefabs, 'define' and 'actions' for what repeats");
        }
    }

    YamlNode& make(Kind kind, Span span) {
        count(1, 0, span);
        return tree_.nodes.emplace_back(YamlNode{.kind = kind, .span = span});
    }

    void attach(const Subtree& child, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor) {
            anchors_.resize(std::max(anchors_.size(), anchor + 1));
            anchors_[anchor] = child;
        }
        if (open_.empty()) {
            if (tree_.root == nullptr) tree_.root = child.node;
            return;
        }
        Open& parent = open_.back();
        children_.push_back(child.node);
        parent.nodes += child.nodes;
        parent.bytes += child.bytes;
        parent.height = std::max(parent.height, child.height + 1);
    }

    void open(Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
              YAML::EmitterStyle::value style) {
        const auto start = static_cast<std::uint32_t>(skip_anchor(source_, at(mark).begin));
        YamlNode& node = make(kind, {file_, start, start});
        check_depth(open_.size() + 1, node.span);
        if (tag != "?" && !tag.empty()) diagnostics_.add(tag_error(sources_, node.span));
        node.flow = style == YAML::EmitterStyle::Flow;
        end_ = start;
        open_.push_back({{&node, 1, 0, 1}, anchor, children_.size()});
    }

    void close() {
        const Open closed = open_.back();
        open_.pop_back();
        YamlNode& node = *closed.node;
        // A lone `key: value` in a flow list is a map with no brackets of its own.
        const std::string_view first = source_.substr(node.span.begin, 1);
        if (node.flow && first == (node.is_map() ? "{" : "[")) {
            const std::size_t bracket = source_.find(node.is_map() ? '}' : ']', end_);
            if (bracket != std::string_view::npos) end_ = static_cast<std::uint32_t>(bracket + 1);
        }
        node.span.end = std::max(end_, node.span.begin);
        fill_collection(node, std::span(children_).subspan(closed.first_child), sources_, diagnostics_);
        children_.resize(closed.first_child);
        attach(closed, closed.anchor);
    }

    YamlTree& tree_;
    const Sources& sources_;
    std::string_view source_;
    std::uint32_t file_;
    Diagnostics& diagnostics_;
    std::vector<Open> open_;
    std::vector<YamlNode*> children_;  // of all that are open
    std::vector<Subtree> anchors_;
    std::uint32_t end_ = 0;  // of what has been read
    std::size_t nodes_ = 0;
    std::size_t bytes_ = 0;
    Span runaway_quote_;
};

}  // namespace

bool YamlNode::is_null() const {
    return kind == Kind::empty || (plain && std::ranges::find(null_words, text()) != null_words.end());
}

const YamlNode* YamlNode::find(std::string_view key) const {
    const auto found =
        std::ranges::find_if(entries, [key](const YamlEntry& entry) { return entry.key->text() == key; });
    return found == entries.end() ? nullptr : found->value;
}

std::unique_ptr<const YamlTree> parse_yaml(const Sources& sources, std::uint32_t file, Diagnostics& diagnostics) {
    const std::string& source = sources.text(file);
    auto tree = std::make_unique<YamlTree>();
    TreeBuilder builder(*tree, sources, file, diagnostics);
    try {
        // yaml-cpp holds all the tokens of a flow collection in memory before it reports the first node.
        const std::size_t signs =
            std::ranges::count_if(source, [](char c) { return c == '[' || c == '{' || c == ','; });
        if (signs > limits::yaml_nodes) too_many_nodes({file, 0, 0});

        std::istringstream stream(source);
        YAML::Parser parser(stream);
        // Not a loop: after a stray comma yaml-cpp finds empty documents for ever.
        if (parser.HandleNextDocument(builder)) parser.HandleNextDocument(builder);
    } catch (const GiveUp& stop) {
        diagnostics.add(stop.why);
        return nullptr;
    } catch (const YAML::Exception& exception) {
        Diagnostic error = syntax_error(sources, builder.at(exception.mark), exception.msg);
        if (const Span quote = builder.runaway_quote(); quote.known() && quote.end >= error.span.begin) {
            error = {Severity::error, quote, "this quote is not closed on its line", "add the closing one"};
        }
        diagnostics.add(std::move(error));
        return nullptr;
    }
    if (tree->root == nullptr) tree->root = &tree->nodes.emplace_back(YamlNode{.span = {file, 0, 0}});
    return tree;
}

}  // namespace cbp::syntax
