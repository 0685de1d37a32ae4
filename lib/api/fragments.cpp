#include "api/fragments.hpp"

#include <cstring>

#include "api/limits.hpp"
#include "api/problems.hpp"
#include "base/float_mode.hpp"
#include "compile/passes/passes.hpp"
#include "engine/naming.hpp"
#include "sim/settlement.hpp"
#include "store/describe.hpp"
#include "syntax/encoding.hpp"

namespace cbp::api {

using program::Site;

Trial::Columns Trial::written_by(const program::Program& code, Id block) {
    if (block == no_id) return {};
    compile::Access access;
    access.add_block(code, block);
    const Id table = code.blocks[block].table;
    access.written.emplace(table, code.shapes[table].random);
    const bool writes_through_entities = std::ranges::any_of(access.blocks, [&](Id one) {
        return std::ranges::count(code.blocks[one].code, program::Op::write, &program::Instruction::op) != 0;
    });
    return {{access.written.begin(), access.written.end()}, !writes_through_entities};
}

Trial::Trial(sim::Context& context, const program::Program& code, Id block, const Columns& written, store::Handle actor,
             const Word* arguments)
    : context_(context), code_(code) {
    if (block == no_id) return;
    const DefaultFloatMode float_mode;
    store::State& state = context.state;
    for (const auto& [id, column] : written.list) {
        store::Table& table = state.tables[id];
        const std::size_t width = table.shape().columns[column] == program::Width::word ? 8 : 2;
        if (table.size() == 0) continue;
        const bool one_row = written.only_own_row && id == code.blocks[block].table;
        char* first = reinterpret_cast<char*>(table.words(column)) + (one_row ? store::row_of(actor) * width : 0);
        before_.emplace_back(first, std::string(first, (one_row ? 1 : table.size()) * width));
    }
    // The interpreter takes its program from the state.
    struct Borrowed {
        store::State& state;
        const program::Program* own;
        ~Borrowed() { state.program = own; }
    } const borrowed{state, std::exchange(state.program, &code)};
    vm::Interpreter interpreter(state, context.workers.neighbours(), context.workers.kernels(),
                                sim::Tuning().batch_size);
    interpreter.host = context.workers.host();
    const Id row = store::row_of(actor);
    interpreter.run(block, {&row, 1}, &arguments);
    effects_ = std::move(interpreter.effects);
}

Trial::~Trial() {
    for (const auto& [column, bytes] : before_) std::memcpy(column, bytes.data(), bytes.size());
}

std::optional<Diagnostic> Trial::fault() const {
    if (effects_.overflowed_at != no_id) {
        return Diagnostic{.message = effects_.out_of_time ? "it took longer than the host allows"
                                                          : "it makes more sends, spawns and events than a step may"};
    }
    for (const vm::Effect& effect : effects_.list) {
        const Site& site = code_.sites[effect.site];
        if (site.is_fault())
            return Diagnostic{Severity::error, site.span,
                              sim::describe_fault(code_, context_.state, site, effects_.values(effect))};
    }
    return std::nullopt;
}

std::pair<const Site*, const Word*> Trial::effect(Site::Kind kind) const {
    for (const vm::Effect& effect : effects_.list) {
        if (code_.sites[effect.site].kind == kind) return {&code_.sites[effect.site], effects_.values(effect)};
    }
    return {};
}

void Trial::commit() {
    before_.clear();
    context_.workers.effects().take_from(effects_);
    sim::Settlement(context_, code_).settle();
}

Error Fragments::error_in(Form form, std::string_view text, const std::vector<Diagnostic>& diagnostics) const {
    Sources sources = compiled_.sources;
    sources.add(form == Form::expression ? "<expression>" : "<statement>", std::string(text));
    return error_of(diagnostics, sources);
}

Fragments::Entry Fragments::compile(Form form, std::string_view text, Id table) const {
    if (text.size() > limits::fragment_bytes) throw Error(Error::Kind::limit, "the code is longer than 64 KiB");
    if (!syntax::is_utf8(text)) throw invalid("the code is not valid UTF-8");
    const DefaultFloatMode float_mode;
    Diagnostics diagnostics;
    const syntax::Snippet snippet{std::string(text), compiled_.sources.size() + 1};
    std::optional<compile::Fragment> fragment =
        compile::compile_fragment(*compiled_.opened, form, snippet, table, diagnostics);
    if (!fragment) throw error_in(form, text, diagnostics.sorted());
    Trial::Columns written =
        form == Form::statement ? Trial::written_by(fragment->program, fragment->block) : Trial::Columns();
    return {form, table, snippet.text, std::move(*fragment), std::move(written)};
}

Fragments::Lease::Lease(Fragments& pool, Form form, std::string_view text, Id table) : pool_(pool) {
    {
        const std::scoped_lock lock(pool.mutex_);
        const auto found = std::ranges::find_if(pool.idle_, [&](const Entry& entry) {
            return entry.form == form && entry.table == table && entry.text == text;
        });
        if (found != pool.idle_.end()) own_.splice(own_.end(), pool.idle_, found);
    }
    if (own_.empty()) own_.push_back(pool.compile(form, text, table));
}

Fragments::Lease::~Lease() {
    const std::scoped_lock lock(pool_.mutex_);
    pool_.idle_.splice(pool_.idle_.begin(), own_);
    if (pool_.idle_.size() > limits::kept_fragments) own_.splice(own_.end(), pool_.idle_, std::prev(pool_.idle_.end()));
}

Type Fragments::Lease::type() const { return public_type(own_.front().fragment.program.sites.back().types.front()); }

std::optional<std::string> Fragments::Lease::in_a_scenario(const store::State& state) const try {
    const Entry& entry = own_.front();
    std::string code = entry.text;
    if (entry.fragment.spawned.empty()) return code;
    for (auto use = entry.fragment.spawned.rbegin(); use != entry.fragment.spawned.rend(); ++use) {
        const auto& [span, name] = *use;
        // A selector does not find the destroyed, which can still be read by name.
        const store::Handle entity = store::entity_named(state, 0, name);
        if (entity != store::none && !state.exists(entity)) return std::nullopt;
        if (span.begin > code.size() || code.compare(span.begin, name.size(), name) != 0) return std::nullopt;
        code.replace(span.begin, name.size(), engine::spawned_expression(name));
    }
    const Lease compiles(pool_, entry.form, code, entry.table);
    return code;
} catch (const Error&) {
    return std::nullopt;
}

void Fragments::Lease::bind(store::State& state) {
    compile::Fragment& fragment = own_.front().fragment;
    for (const auto& [constant, kind, name] : fragment.late) {
        fragment.program.constants[constant] =
            kind == program::Kind::text ? state.texts.intern(name) : store::entity_named(state, 0, name);
    }
}

void Fragments::Lease::check(const Trial& trial) const {
    if (const auto fault = trial.fault()) throw pool_.error_in(own_.front().form, own_.front().text, {*fault});
}

Value Fragments::Lease::evaluate(sim::Context& context, store::Handle actor) {
    const Entry& entry = own_.front();
    bind(context.state);
    const Trial trial(context, entry.fragment.program, entry.fragment.block, entry.written, actor);
    check(trial);
    const auto [site, words] = trial.effect(Site::Kind::answer);
    return to_value(context.state, site->types.front(), words);
}

void Fragments::Lease::perform(sim::Context& context, store::Handle actor) {
    const Entry& entry = own_.front();
    bind(context.state);
    Trial trial(context, entry.fragment.program, entry.fragment.block, entry.written, actor);
    check(trial);
    trial.commit();
}

}  // namespace cbp::api
