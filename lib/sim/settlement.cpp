#include "sim/settlement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/radix_sort.hpp"
#include "store/describe.hpp"

namespace cbp::sim {

using program::to_number;
using program::to_word;
using store::Request;

namespace {

// If this fault is a command loop, a note that names the commands in it, from the sends that led up to it.
std::vector<Note> loop_behind(const program::Program& program, std::span<const vm::Effect> list,
                              const vm::Effect& fault) {
    constexpr std::size_t recent_sends = limits::own_sends / 2;
    std::vector<std::string_view> names;
    bool is_loop = false;
    std::size_t sends = 0;
    for (const vm::Effect* at = &fault; at != list.data() && sends < recent_sends;) {
        const program::Site& site = program.sites[(--at)->site];
        if (at->actor != fault.actor || site.kind != program::Site::Kind::send_own) continue;
        ++sends;
        is_loop |= site.detail == fault.site;
        const std::string_view name = program.commands[site.id].name;
        if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
    if (!is_loop || names.size() < 2) return {};
    std::ranges::reverse(names);
    return {{{}, fmt::format("the loop runs through {}", fmt::join(names, ", "))}};
}

}  // namespace

void Settlement::put_in_order(vm::Effects& effects) {
    PlainVector<Effect>& list = effects.list;
    const auto key = [](const Effect& effect) { return std::uint64_t{effect.world} << 32 | effect.serial; };
    if (std::ranges::is_sorted(list, {}, key)) return;

    // Worlds do not affect each other, so they may stay interleaved unless each entity's story has to be told.
    if (state_.worlds.size() > 1 && !program_.traces) {
        if (effects.sends == list.size() && std::ranges::is_sorted(list, {}, &Effect::serial)) return;
        last_seen_.resize(state_.worlds.size());
        const std::uint64_t stamp = ++settlements_ << 32;
        const auto keeps_order = [&](const Effect& effect) {
            return std::exchange(last_seen_[effect.world], stamp | effect.serial) <= (stamp | effect.serial) &&
                   program_.sites[effect.site].kind != Site::Kind::note;
        };
        if (std::ranges::all_of(list, keeps_order)) return;
    }
    radix_sort(list, sorted_, key);
}

void Settlement::apply_all(OwnSends own_sends) {
    vm::Effects& effects = context_.workers.effects();
    if (effects.overflowed_at != no_id) {
        const Span span = effects.out_of_time ? Span{} : program_.sites[effects.overflowed_at].span;
        const std::string message =
            effects.out_of_time ? "the tick took longer than the host allows"
                                : fmt::format("one step makes more sends, spawns and events than the limit of {}",
                                              limits::step_effects);
        context_.for_each_live([&](Id world) { context_.stop(world, span, message, store::none); });
        return effects.clear();
    }

    own_sends_ = own_sends;
    put_in_order(effects);
    if (program_.traces || effects.sends != effects.list.size()) apply_all_but_sends(effects);
    if (effects.sends != 0) post_sends(effects);
    effects.clear();
}

void Settlement::apply_all_but_sends(const vm::Effects& effects) {
    const Effect* previous = nullptr;
    for (const Effect& effect : effects.list) {
        const Site& site = program_.sites[effect.site];
        if (site.kind == Site::Kind::send && !program_.traces) continue;
        if (previous == nullptr || previous->serial != effect.serial || previous->world != effect.world) {
            cause_ = command_ = context_.settlement_cause;
            if (program_.traces) own_causes_.clear();
            context_.tracer.held_for(effect.serial);
        }
        previous = &effect;
        if (site.kind == Site::Kind::send)
            send_causes_.push_back(cause_);
        else if (context_.is_live(effect.world))
            apply(effect, site, effects.values(effect));
    }
    if (!writers_.empty()) writers_.clear();
}

void Settlement::apply(const Effect& effect, const Site& site, const Word* values) {
    const program::WorldColumns& columns = program_.world;
    const auto scene_number = static_cast<std::uint16_t>(site.id + 1);
    switch (site.kind) {
    case Site::Kind::fault:
    case Site::Kind::read_fault: return fault(effect, site, values);
    case Site::Kind::send_own:
        if (own_sends_ == OwnSends::to_queue) {
            context_.post({effect.actor, {}, site.id, 0, origin(effect)}, effect.actor,
                          {values, program_.commands[site.id].width});
        } else if (program_.traces) {
            own_causes_.push_back(cause_);
        }
        return;
    case Site::Kind::send_later: return delay(effect, site, values);
    case Site::Kind::push: return push(effect, site, values);
    case Site::Kind::spawn:
    case Site::Kind::add:
    case Site::Kind::remove:
    case Site::Kind::destroy: return request(effect, site, values);
    case Site::Kind::world_write: return write_world(effect, site, values);
    case Site::Kind::scene:
        state_.world_small(effect.world, columns.wanted_scene) = scene_number;
        state_.world_small(effect.world, columns.wanted_overlay) = 0;
        return;
    case Site::Kind::open: state_.world_small(effect.world, columns.wanted_overlay) = scene_number; return;
    case Site::Kind::close: state_.world_small(effect.world, columns.wanted_overlay) = program::close_overlay; return;
    case Site::Kind::pause:
    case Site::Kind::resume: return context_.set_paused(effect.world, site.kind == Site::Kind::pause, origin(effect));
    case Site::Kind::quit:
        if (context_.number(effect.world, columns.quitting) != 0) return;
        context_.set(effect.world, columns.quitting, 1);
        context_.tracer.event(effect.world, store::none, "quit", {}, origin(effect));
        return;
    case Site::Kind::finish: context_.ending.push_back(effect.world); return;
    case Site::Kind::cover: ++context_.coverage[site.id]; return;
    case Site::Kind::host: return context_.workers.host()->react(site, effect.actor, values);
    case Site::Kind::answer:
        context_.answers.push_back({effect.world, static_cast<Id>(context_.answer_words.size())});
        context_.answer_words.insert(context_.answer_words.end(), values, values + store::width_of(site.types));
        return;
    case Site::Kind::note:
    case Site::Kind::failure:
    case Site::Kind::verdict: return explain(effect, site, values);
    default:
        if (context_.tracer.wants(effect.world)) narrate(effect, site, values);
    }
}

void Settlement::request(const Effect& effect, const Site& site, const Word* values) {
    store::Requests& requests = state_.requests;
    Request request{Request::Kind::spawn, effect.world, effect.serial,
                    effect.actor,         site.id,      static_cast<Id>(requests.words.size()),
                    origin(effect)};
    if (site.kind == Site::Kind::destroy) {
        if (!state_.exists(values[0])) return;
        request.kind = Request::Kind::destroy;
        request.entity = values[0];
        request.serial = state_.identity(values[0]).serial;
    } else {
        if (site.kind != Site::Kind::spawn) {
            request.kind = site.kind == Site::Kind::add ? Request::Kind::add : Request::Kind::remove;
        }
        requests.words.insert(requests.words.end(), values, values + store::width_of(site.types));
    }
    requests.list.push_back(request);
}

void Settlement::write_world(const Effect& effect, const Site& site, const Word* values) {
    const program::WorldWrite& write = program_.world_writes[site.id];
    const Id column = write.columns[static_cast<std::size_t>(to_number(values[1]))];
    if (write.may_race) {
        runs_.resize(state_.worlds.size());
        if (values[0] == 0) ++runs_[effect.world];
        check_race(effect, write, column, values[2]);
    }
    Word& variable = context_.world_table().words(column)[effect.world];
    if (write.op == program::Op::move) {
        variable = values[2];
        return;
    }
    const double result = program::calculate(write.op, to_number(variable), to_number(values[2]), 0);
    if (std::isfinite(result))
        variable = to_word(result);
    else
        context_.stop(effect.world, site.span, program_.texts[site.text], effect.actor);
}

void Settlement::check_race(const Effect& effect, const program::WorldWrite& write, Id column, Word value) {
    const std::uint64_t run = runs_[effect.world];
    Writers& writers =
        writers_.try_emplace(std::uint64_t{effect.world} << 32 | column, Writers{effect.actor, effect.site, run, value})
            .first->second;
    writers.several |= run != writers.first_run;
    writers.one_reads |= write.also_reads;
    writers.same_constant &= write.constant && value == writers.value;
    if (!writers.several || !writers.one_reads || writers.same_constant) return;

    const std::string first = store::name_of(state_, writers.first);
    const std::string second = store::name_of(state_, effect.actor);
    const std::string& variable = program_.texts[write.name];
    const std::string who =
        writers.first == effect.actor ? "two blocks that " + first + " runs" : first + " and " + second;
    context_.stop(
        effect.world, program_.sites[effect.site].span,
        fmt::format("a race on {}: {} both write it in one step, and one of them also reads it", variable, who),
        effect.actor,
        {{program_.sites[writers.first_site].span, fmt::format("{} writes it here", first)},
         {{}, fmt::format("both saw {} as it was when the step began; let one entity or a scene decide", variable)}});
}

std::string describe_fault(const program::Program& code, const store::State& state, const program::Site& site,
                           const Word* values) {
    std::string message = code.texts[site.text];
    if (site.kind == program::Site::Kind::read_fault) {
        const Handle entity = values[0];
        if (entity == store::none) {
            message = fmt::format("cannot reach '{}' through none", message);
        } else if (state.readable(entity)) {
            message = fmt::format("{} has no '{}'", store::name_of(state, entity), message);
        } else if (state.exists(entity)) {
            message = fmt::format("cannot read '{}' of {} before it has its initial values", message,
                                  store::name_of(state, entity));
        } else {
            message = fmt::format("cannot reach '{}' of an entity that was destroyed more than two ticks ago", message);
        }
    } else if (message.empty()) {
        store::append_parts(message, state, site.types, values);
    }
    return message;
}

void Settlement::fault(const Effect& effect, const Site& site, const Word* values) {
    notes_.clear();
    context_.stop(effect.world, site.span, describe_fault(program_, state_, site, values), effect.actor,
                  loop_behind(program_, context_.workers.effects().list, effect));
}

}  // namespace cbp::sim
