#include "sim/tracer.hpp"

#include <algorithm>

#include "store/describe.hpp"

namespace cbp::sim {

std::string& Tracer::begin(store::Handle subject) {
    line_.clear();
    if (subject == store::none)
        line_ += "world";
    else
        store::append_name(line_, state_, state_.identity(subject).name);
    line_ += ' ';
    return line_;
}

std::uint64_t Tracer::deliver(Id world, std::string_view line, Span rule, std::uint64_t cause) {
    Stream& stream = streams_[world];
    const auto tick =
        static_cast<std::uint64_t>(state_.tables[program::world_table].count(state_.program->world.tick, world));
    stream.sink->take({tick, line, rule, ++stream.last_id, cause});
    return stream.last_id;
}

std::uint64_t Tracer::commit(Id world, Span rule, std::uint64_t cause) {
    if (!holding_) return deliver(world, line_, rule, cause);
    held_.push_back({world, serial_, held_text_.size(), static_cast<std::uint32_t>(line_.size()), rule, cause});
    held_text_ += line_;
    return 0;
}

std::uint64_t Tracer::event(Id world, store::Handle subject, std::string_view kind, std::string_view detail, Span rule,
                            std::uint64_t cause) {
    if (!wants(world)) return 0;
    std::string& line = begin(subject);
    line += kind;
    if (!detail.empty()) line.append(" ").append(detail);
    return commit(world, rule, cause);
}

std::uint64_t Tracer::event(Id world, store::Handle subject, std::string_view kind, std::string_view detail,
                            store::Origin origin) {
    const Span rule = origin.site == program::no_id ? Span{} : state_.program->sites[origin.site].span;
    return event(world, subject, kind, detail, rule, origin.cause);
}

void Tracer::drop_held_after(Id world, std::uint32_t serial) {
    std::erase_if(held_, [&](const Held& held) { return held.world == world && held.serial > serial; });
}

void Tracer::release() {
    holding_ = false;
    std::ranges::stable_sort(held_, {}, &Held::serial);
    for (const Held& held : held_) {
        deliver(held.world, std::string_view(held_text_).substr(held.begin, held.size), held.rule, held.cause);
    }
    held_.clear();
    held_text_.clear();
}

}  // namespace cbp::sim
