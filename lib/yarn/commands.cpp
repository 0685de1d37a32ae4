// The game's own commands, such as `<<give sword 2>>`.
#include <fmt/core.h>

#include <algorithm>

#include "base/counted.hpp"
#include "base/text.hpp"
#include "syntax/encoding.hpp"
#include "yarn/library.hpp"
#include "yarn/translator.hpp"

namespace cbp::yarn {
namespace {

// At its spaces; double quotes keep words together.
std::vector<Text> split(const Text& command) {
    std::vector<Text> words;
    auto value = command.values.begin();
    bool quoted = false;
    bool between = true;
    for (const char next : command.words) {
        if (syntax::is_space(next) && !quoted) {
            between = true;
            continue;
        }
        if (std::exchange(between, false)) words.push_back({command.span});
        if (next == Text::hole) words.back().values.push_back(*value++);
        if (next == '"')
            quoted = !quoted;
        else
            words.back().words += next;
    }
    return words;
}

ExprPtr argument_from(const Text& word, const model::Argument& argument, Translator& translator) {
    const Code code{word.span};
    const Type type = type_named(argument.type.text);
    if (type == Type::text) return translator.command(word);
    if (word.words == std::string{Text::hole}) return translator.value(word.values[0]);
    if (type == Type::number && number_in(word.words)) return code.number(*number_in(word.words));
    if (type == Type::boolean && (word.words == "true" || word.words == "false"))
        return code.boolean(word.words == "true");
    if (type != Type::unknown || !word.values.empty() || argument.type.text == "vec") {
        throw Mistake{word.span,
                      fmt::format("'{}' of this command must be a {}", argument.name.text, argument.type.text),
                      "the scenario says so under `commands`"};
    }
    return argument.type.text == "entity" ? code.name(word.words)
                                          : code.field(code.name(argument.type.text), word.words);
}

}  // namespace

ExprPtr Translator::command(const Text& text) {
    const Code code{text.span};
    std::vector<ExprPtr> parts;
    auto value = text.values.begin();
    for (std::size_t at = 0; at < text.words.size();) {
        const std::size_t end = std::min(text.words.find(Text::hole, at), text.words.size());
        parts.push_back(end == at ? shown(*value++) : code.text(text.words.substr(at, end - at)));
        at = std::max(end, at + 1);
    }
    return code.format(std::move(parts));
}

syntax::Block Translator::send(const Text& command) {
    const std::vector<Text> words = split(command);
    if (words.empty() || !words[0].values.empty()) return {};
    syntax::Statement send{
        .kind = syntax::Statement::Kind::send, .span = command.span, .name = {words[0].words, command.span}};
    const auto declared = std::ranges::find_if(
        scenario.commands, [&](const model::Command& one) { return one.name.text == send.name.text; });
    if (declared == scenario.commands.end()) return {send};
    const std::size_t arity = declared->arguments.size();
    if (words.size() - 1 != arity) {
        throw Mistake{
            command.span,
            fmt::format("'{}' takes {}, not {}", send.name.text, counted(arity, "argument"), words.size() - 1),
            "the scenario says so under `commands`"};
    }
    for (std::size_t place = 0; place < arity; ++place)
        send.arguments.push_back(argument_from(words[place + 1], declared->arguments[place], *this));
    return {send};
}

}  // namespace cbp::yarn
