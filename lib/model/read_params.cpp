// Params, and whatever overrides them and the cells of tables.
#include <algorithm>
#include <unordered_set>
#include <utility>

#include "model/loader.hpp"
#include "syntax/encoding.hpp"

namespace cbp::model {
namespace {

bool is_long_form(const YamlNode& node) {
    const auto is_param_key = [](const YamlEntry& entry) { return keys::param.find(entry.key->text()) != nullptr; };
    if (std::ranges::any_of(node.entries, is_param_key)) return true;
    // `{hole}` and `a: b` are mistakes in text, and get the hint for those.
    return node.is_map() && node.find("text") == nullptr &&
           (node.entries.size() != 1 || node.entries.front().value->kind != YamlNode::Kind::empty);
}

class ParamReader {
public:
    explicit ParamReader(Loader& loader) : loader_(loader), params_(loader.scenario.params) {}

    void read_files() {
        std::vector<std::vector<YamlEntry>> definitions;
        for (const ScenarioFile& file : loader_.files.files) {
            for (const YamlEntry& entry : loader_.entries(file.tree->root->find("params"), "a map of params")) {
                const int number = set(entry);
                definitions.resize(params_.size());
                if (number >= 0) definitions[number].push_back(entry);
            }
        }
        for (const std::vector<YamlEntry>& some : definitions) loader_.check_overrides(some, "param");
    }

    void read_test(const YamlNode& test) {
        for (const YamlEntry& entry : loader_.entries(test.find("params"), "a map of params")) {
            // A test may add a param, but one that nothing reads is a misspelling.
            const std::string& name = entry.key->text();
            if (is_cell(name) || names_.find(name) >= 0 || is_mentioned(name)) {
                set(entry);
            } else {
                names_.resolve({name, entry.key->span}, loader_);
            }
        }
    }

    void apply(const Override& change) {
        const std::string path = "--set " + change.name;
        if (!syntax::is_utf8(change.name)) {
            loader_.error({}, "the name after --set is not valid UTF-8");
            return;
        }
        const auto file = syntax::add_source(path, change.value, loader_.sources(), loader_.diagnostics());
        if (!file) return;
        const syntax::Snippet snippet = syntax::whole_source(loader_.sources(), *file);
        const Name name{change.name, snippet.span()};
        if (!name) loader_.error(name.span, "--set needs a name", "write --set NAME=VALUE");
        if (is_cell(name.text)) {
            if (ExprPtr* cell = find_cell(name)) override_cell(*cell, command_line_value(*cell, snippet));
        } else if (const int number = names_.resolve(name, loader_); number >= 0) {
            params_[number].value = command_line_value(params_[number].declared, snippet);
            params_[number].vary.clear();
        }
    }

    // Once all params are known, since a bare name may be that of one.
    void qualify_rows() {
        for (Param& param : params_) {
            qualify_row(param.value, param.declared);
            for (ExprPtr& choice : param.choices) qualify_row(choice, param.declared);
            for (ExprPtr& item : param.vary) qualify_row(item, param.declared);
        }
        for (const auto& [cell, declared] : overridden_cells_) qualify_row(*cell, declared);
    }

private:
    // In place of `Item.fuse`, `potion` is `Item.potion`, unless it names another constant.
    void qualify_row(ExprPtr& value, const ExprPtr& declared) const {
        using Kind = syntax::Expr::Kind;
        if (!value || !declared || value->kind != Kind::name || declared->kind != Kind::field) return;
        const ExprPtr& owner = declared->parts.front();
        const int table = owner->kind == Kind::name ? loader_.tables.find(owner->name.text) : -1;
        const std::string& name = value->name.text;
        if (table < 0 || loader_.table_rows[table].find(name) < 0 || names_.find(name) >= 0 || is_defined(name)) return;
        syntax::Expr row = *declared;
        row.span = value->span;
        row.name = value->name;
        value = std::make_shared<const syntax::Expr>(std::move(row));
    }

    bool is_defined(std::string_view name) const {
        return std::ranges::any_of(loader_.files.files, [&](const ScenarioFile& file) {
            const YamlNode* definitions = file.tree->root->find("define");
            return definitions != nullptr && definitions->find(name) != nullptr;
        });
    }

    void override_cell(ExprPtr& cell, ExprPtr value) {
        overridden_cells_.emplace_back(&cell, std::exchange(cell, std::move(value)));
    }

    static bool is_cell(std::string_view name) { return name.find('.') != std::string_view::npos; }

    // Gives the number of the param, or -1 for a cell or after an error.
    int set(const YamlEntry& entry) {
        if (is_cell(entry.key->text())) {
            if (ExprPtr* cell = find_cell({entry.key->text(), entry.key->span}))
                override_cell(*cell, loader_.value_like(*cell, entry.value));
            return -1;
        }
        const Name name = loader_.bare_name(entry.key, "a param");
        if (!name) return -1;
        if (names_.find(name.text) < 0) {
            names_.define(name, loader_);
            params_.push_back({name});
        }
        const int number = names_.find(name.text);
        Param& param = params_[number];
        if (is_long_form(*entry.value)) {
            read_long_form(*entry.value, param);
        } else {
            param.value = loader_.value_like(param.declared, entry.value);
            // Whoever sets a value means that one, not the population.
            param.vary.clear();
        }
        if (!param.declared) param.declared = param.value;
        return number;
    }

    void read_long_form(const YamlNode& node, Param& param) {
        const Fields fields = loader_.fields(&node, keys::param);
        if (fields["default"] != nullptr) {
            param.value = loader_.value_like(param.declared, fields["default"]);
        } else if (!param.value) {
            loader_.error(node.span, "a param needs 'default'", "write its value as {default: 2, min: 1, max: 5}");
            param.value = invalid_expression(node.span);
        }
        param.min = loader_.value(fields["min"]);
        param.max = loader_.value(fields["max"]);
        param.step = loader_.value(fields["step"]);
        param.choices = read_values(fields["choices"], param);
        param.vary = read_values(fields["vary"], param);
        if (!param.choices.empty() && (param.min || param.max || param.step)) {
            loader_.error(fields.key_span("choices"), "a param has either 'choices' or a range",
                          "remove min, max and step");
        }
    }

    std::vector<ExprPtr> read_values(const YamlNode* node, const Param& param) {
        std::vector<ExprPtr> values;
        for (const YamlNode* item : loader_.items(node)) {
            values.push_back(loader_.value_like(param.declared ? param.declared : param.value, item));
        }
        if (node != nullptr && values.empty())
            loader_.error(node->span, "there are no values here", "list some, or remove the key");
        return values;
    }

    ExprPtr* find_cell(const Name& path) {
        const std::string& text = path.text;
        const std::size_t first = text.find('.');
        const std::size_t last = text.rfind('.');
        if (first == 0 || last <= first + 1 || last + 1 == text.size()) {
            loader_.error(path.span, fmt::format("'{}' is neither a param nor a cell", text),
                          "only params and cells, named Table.row.cell, can be overridden");
            return nullptr;
        }
        const int table = loader_.tables.resolve({text.substr(0, first), path.span}, loader_);
        if (table < 0) return nullptr;
        const int row =
            loader_.table_rows[table].resolve({text.substr(first + 1, last - first - 1), path.span}, loader_);
        const int column = loader_.table_columns[table].resolve({text.substr(last + 1), path.span}, loader_);
        return row < 0 || column < 0 ? nullptr : &loader_.scenario.tables[table].rows[row].cells[column];
    }

    ExprPtr command_line_value(const ExprPtr& declared, const syntax::Snippet& snippet) {
        if (snippet.text.starts_with("{text:")) {
            const auto tree = syntax::parse_yaml(loader_.sources(), snippet.file, loader_.diagnostics());
            return tree ? loader_.value(tree->root) : invalid_expression(snippet.span());
        }
        if (is_text(declared)) return syntax::parse_text(snippet, loader_.diagnostics());
        // As in YAML, `True` is `true`.
        const YamlNode plain{.kind = YamlNode::Kind::scalar, .plain = true, .span = snippet.span(), .scalar = snippet};
        const std::string_view word = word_of(plain);
        return word == "true" || word == "false" ? loader_.value(&plain)
                                                 : syntax::parse_expression(snippet, loader_.diagnostics());
    }

    bool is_mentioned(std::string_view name) {
        if (!words_) {
            words_.emplace();
            for (const ScenarioFile& file : loader_.files.files) {
                for (const YamlNode& node : file.tree->nodes) {
                    if (!node.is_key)
                        syntax::for_each_word(node.text(), [&](std::string_view word) { words_->insert(word); });
                }
            }
        }
        return words_->contains(name);
    }

    Loader& loader_;
    std::vector<Param>& params_;
    NameTable names_{"param"};
    std::vector<std::pair<ExprPtr*, ExprPtr>> overridden_cells_;  // each with what it was before
    std::optional<std::unordered_set<std::string_view>> words_;   // of all values in the files
};

}  // namespace

void read_params(Loader& loader, const std::vector<Override>& overrides) {
    ParamReader reader(loader);
    reader.read_files();
    if (loader.test != nullptr) reader.read_test(*loader.test);
    for (const Override& change : overrides) reader.apply(change);
    reader.qualify_rows();
}

}  // namespace cbp::model
