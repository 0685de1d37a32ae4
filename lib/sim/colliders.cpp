#include "sim/colliders.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/radix_sort.hpp"

namespace cbp::sim {
namespace {

using program::ColliderPart;
using program::to_number;
using store::Contact;

auto order_of(const Contact& contact) {
    return std::tuple(contact.owner_serial, contact.collider, contact.other_serial);
}

}  // namespace

void Colliders::Bodies::add(const space::Body& body, const Owner& owner) {
    shapes.push_back(body);
    owners.push_back(owner);
}

void Colliders::Bodies::clear() {
    shapes.clear();
    owners.clear();
}

void Colliders::update() {
    scenes_.resize(state_.worlds.size());
    for (Id collider = 0; collider < context_.program.colliders.size(); ++collider) gather(collider);
    vm::for_each_lane(context_.world_table().playing(), static_cast<Id>(context_.live.size()), [&](Id world) {
        if (find_contacts(world)) report_changes(world);
        scenes_[world].targets.clear();
        for (auto& [filter, seekers] : scenes_[world].seekers) seekers.clear();
    });
}

bool Colliders::is_working(const ColliderPart& part, Handle entity) const {
    const store::Table& table = state_.tables[part.table];
    const Id row = store::row_of(entity);
    return state_.exists(entity) && table.holds(table.shape().parts[part.part].present, row) &&
           table.holds(part.placed, row) && !context_.is_halted(table, row);
}

void Colliders::gather(Id collider) {
    const ColliderPart& part = context_.program.colliders[collider];
    const store::Table& table = state_.tables[part.table];
    const program::Guard present = table.shape().parts[part.part].present;
    vm::for_each_lane(table.playing(), vm::mask_words(table.size()), [&](Id row) {
        if (!table.holds(present, row) || !table.holds(part.placed, row)) return;
        const auto number = [&](program::Operand field) { return to_number(state_.get(table, row, field)); };
        const auto vec = [&](const program::VecOperand& parts) {
            return Vec3{number(parts[0]), number(parts[1]), number(parts[2])};
        };
        const bool is_box = vec(part.box) != Vec3{};
        const space::Body body{vec(part.position), is_box ? vec(part.box) * 0.5 : Vec3{number(part.radius), 0, 0},
                               is_box};
        const Owner owner{table.handle(row), table.identity(row).serial, collider};
        Scene& scene = scenes_[table.identity(row).world];
        if (number(part.sensor) == 0) scene.targets.add(body, owner);
        if ((number(part.touch) >= 0 || number(part.leave) >= 0) && !context_.is_halted(table, row)) {
            scene.seekers[static_cast<Id>(number(part.with))].add(body, owner);
        }
    });
}

bool Colliders::find_contacts(Id world) {
    const Scene& scene = scenes_[world];
    found_.clear();
    for (const auto& [filter, seekers] : scene.seekers) {
        if (seekers.owners.empty()) continue;
        const Bodies* targets = &scene.targets;
        if (filter != 0) {
            const std::vector<bool>& admitted = context_.program.filters[filter];
            filtered_.clear();
            for (std::size_t at = 0; at < targets->owners.size(); ++at) {
                if (admitted[store::table_of(targets->owners[at].entity)])
                    filtered_.add(targets->shapes[at], targets->owners[at]);
            }
            targets = &filtered_;
        }
        pairs_.clear();
        if (!finder_.find(seekers.shapes, targets->shapes, pairs_, limits::contacts - found_.size())) {
            context_.stop(world, context_.program.sites[context_.program.colliders.front().site].span,
                          fmt::format("more colliders touch than the limit of {} contacts", limits::contacts),
                          store::none);
            return false;
        }
        for (const space::Contact pair : pairs_) {
            const Owner& seeker = seekers.owners[pair.seeker];
            const Owner& target = targets->owners[pair.target];
            if (seeker.entity == target.entity) continue;
            found_.push_back({seeker.serial, seeker.collider, target.serial, seeker.entity, target.entity});
        }
    }
    radix_sort(found_, spare_,
               [](const Contact& contact) { return std::uint64_t{contact.collider} << 32 | contact.other_serial; });
    radix_sort(found_, spare_, [](const Contact& contact) { return std::uint64_t{contact.owner_serial}; });
    const auto repeats = std::ranges::unique(found_, {}, order_of);
    found_.erase(repeats.begin(), repeats.end());
    return true;
}

void Colliders::report_changes(Id world) {
    std::vector<Contact>& known = state_.worlds[world].contacts;
    auto old = known.begin();
    for (const Contact& contact : found_) {
        for (; old != known.end() && order_of(*old) < order_of(contact); ++old) notify(*old, false);
        if (old != known.end() && order_of(*old) == order_of(contact))
            ++old;
        else
            notify(contact, true);
    }
    for (; old != known.end(); ++old) notify(*old, false);
    known.swap(found_);
}

void Colliders::notify(const Contact& contact, bool touching) {
    const ColliderPart& part = context_.program.colliders[contact.collider];
    if (!is_working(part, contact.owner)) return;
    const double command = state_.number(contact.owner, touching ? part.touch : part.leave);
    if (command >= 0) context_.post({contact.owner, {}, static_cast<Id>(command), 0, {part.site}}, contact.other, {});
}

}  // namespace cbp::sim
