#include "compile/fragment.hpp"

#include <fmt/format.h>

#include "compile/lower/lowering.hpp"
#include "syntax/parse.hpp"

namespace cbp::compile {
namespace {

void lower_fragment(Lowering& at, Fragment::Form form, const syntax::Snippet& code) {
    Diagnostics& diagnostics = *at.compilation.diagnostics;
    if (form == Fragment::Form::statement) {
        if (const auto statement = syntax::parse_statement(code, diagnostics)) lower_unit(at, {*statement});
        return;
    }
    at.scope.role.no_draws = "an expression from outside";
    at.anchor = code.span();
    const ExprPtr expression = syntax::parse_expression(code, diagnostics);
    at.emit({.kind = Site::Kind::answer}, {lower(at, *expression)});
}

}  // namespace

std::optional<Fragment> compile_fragment(const Compilation& opened, Fragment::Form form, const syntax::Snippet& code,
                                         Id table, Diagnostics& diagnostics) {
    Fragment fragment;
    Compilation compilation = opened;
    compilation.diagnostics = &diagnostics;
    compilation.fragment = &fragment;
    compilation.options.read_file = [](const std::string&) { return LoadError{"the scenario does not use this file"}; };
    compilation.shared_texts = opened.program.texts.size();
    try {
        Lowering at = Lowering::from_outside(compilation, table);
        lower_fragment(at, form, code);
        if (diagnostics.has_errors()) return std::nullopt;
        fragment.block = at.finish("fragment");
        compilation.assemble_drafts(compilation.options.passes.fusion);
    } catch (const TooLarge&) {
        return std::nullopt;
    }
    if (compilation.program.keys.size() != opened.program.keys.size()) {
        diagnostics.error(code.span(),
                          fmt::format("the scenario does not use the key '{}'", compilation.program.keys.back().name));
    } else if (compilation.asset_count() != opened.asset_count()) {
        diagnostics.error(code.span(), "from outside, a `mesh` or a `with` must be one that the scenario already has");
    }
    fragment.program = std::move(compilation.program);
    return diagnostics.has_errors() ? std::nullopt : std::optional(std::move(fragment));
}

}  // namespace cbp::compile
