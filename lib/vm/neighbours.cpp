#include "vm/neighbours.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "vm/frame.hpp"

namespace cbp::vm {
namespace {

using program::no_id;
using program::to_number;
using store::Handle;

constexpr double cell_in_radii = 1.5;
constexpr double step_in_cells = 0.25;  // a longer move is a jump
constexpr double slack_in_cells = 0.1;  // with more, searches are too wide
constexpr std::size_t most_strays = 63;
constexpr std::size_t most_arrivals = 128;  // in one step; each costs a pass over the clearances

}  // namespace

Clearances clearances_at(store::Table& table, Id first_column, Id row) {
    const auto column = [&](Id offset) { return table.words(first_column + offset) + row; };
    return {{column(0), column(1), column(2)}, column(3)};
}

Neighbourhood::Neighbourhood(store::State& state, const Kernels& kernels, Id world, const program::Query& query)
    : state_(state),
      kernels_(kernels),
      world_(world),
      query_(query),
      tables_(state.program->kinds[query.kind].tables),
      columns_(state.tables.size()),
      tracked_(tables_.size()) {
    for (const program::Query& other : state.program->queries) {
        if (other.neighbourhood == query.neighbourhood && other.clearance != no_id) {
            clearances_.emplace_back(other.table, other.clearance);
        }
    }
}

void Neighbourhood::locate_columns() {
    const program::Program& program = *state_.program;
    for (const program::Field::Place& place : program.fields[query_.position].places) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const program::Operand word = place.words[axis];
            columns_[place.table][axis] = word.is_constant()
                                              ? Stream{&program.constants[word.index], true}
                                              : Stream{state_.tables[place.table].past_words(word.index)};
        }
    }
}

Vec3 Neighbourhood::position(Handle entity) const {
    const Streams& columns = columns_[store::table_of(entity)];
    const auto part = [&](const Stream& column) {
        return to_number(column.data[column.uniform ? 0 : store::row_of(entity)]);
    };
    return {part(columns[0]), part(columns[1]), part(columns[2])};
}

void Neighbourhood::refresh(double radius) {
    locate_columns();
    // Following moves takes a pass over whole tables, which with many worlds are mostly others' rows.
    if (state_.worlds.size() > 1) return rebuild(radius);

    const bool followed = follow_moves(index_.cell_size() * step_in_cells);
    if (!followed) void_clearances();
    if (!followed || strays_.size() > most_strays || slack_ > index_.cell_size() * slack_in_cells) rebuild(radius);
    some_died_ = state_.worlds[world_].members[query_.kind].size() != members_.size() + arrived_;
    stray_places_.count = 0;
    for (const Handle entity : strays_) {
        const Vec3 point = position(entity);
        stray_places_.x[stray_places_.count] = point.x;
        stray_places_.y[stray_places_.count] = point.y;
        stray_places_.z[stray_places_.count++] = point.z;
    }
}

bool Neighbourhood::follow_moves(double step) {
    std::vector<Handle> arrivals;
    double largest = 0;
    for (std::size_t at = 0; at < tables_.size(); ++at) {
        const store::Table& table = state_.tables[tables_[at]];
        if (table.size() == 0) continue;
        auto& [last, member] = tracked_[at];
        for (std::vector<Word>& column : last) column.resize((table.size() + 7) / 8 * 8);
        member.resize(table.size(), no_id);
        jumped_.assign(mask_words(table.size()), 0);
        largest = std::max(largest, kernels_.track(jumped_.data(), {last[0].data(), last[1].data(), last[2].data()},
                                                   columns_[table.id()], step * step, table.size()));
        for_each_lane(jumped_.data(), static_cast<Id>(jumped_.size()), [&](Id row) {
            if (row >= table.size() || table.identity(row).life() != store::Life::alive) return;
            if (table.identity(row).serial > newest_serial_) return;
            if (member[row] < members_.size() && members_[member[row]].entity == table.handle(row)) {
                members_[member[row]].serial = 0;
            }
            arrivals.push_back(table.handle(row));
        });
    }
    const std::vector<Handle>& living = state_.worlds[world_].members[query_.kind];
    for (auto at = living.rbegin(); at != living.rend() && state_.identity(*at).serial > newest_serial_; ++at) {
        arrivals.push_back(*at);
        ++arrived_;
    }
    if (!living.empty()) newest_serial_ = std::max(newest_serial_, state_.identity(living.back()).serial);

    // Rounded up, so that the odometer never runs slow.
    const double moved = std::sqrt(largest) * (1 + 1e-9) + 1e-150;
    odometer_ = std::nextafter(odometer_ + moved, std::numeric_limits<double>::infinity());
    slack_ += moved;
    if (!built_ || arrivals.size() > most_arrivals) return false;
    disturb(arrivals);
    return true;
}

void Neighbourhood::disturb(const std::vector<Handle>& arrivals) {
    if (arrivals.empty()) return;
    points_.clear();
    for (const Handle entity : arrivals) {
        if (std::ranges::find(strays_, entity) == strays_.end()) strays_.push_back(entity);
        points_.push_back(position(entity));
    }
    for (const auto& [id, column] : clearances_) {
        store::Table& table = state_.tables[id];
        if (table.size() != 0) kernels_.disturb(clearances_at(table, column, 0), points_, odometer_, table.size());
    }
}

void Neighbourhood::void_clearances() {
    for (const auto& [id, column] : clearances_) {
        store::Table& table = state_.tables[id];
        if (table.size() != 0) std::fill_n(clearances_at(table, column, 0).limit, table.size(), 0);
    }
}

void Neighbourhood::rebuild(double radius) {
    const std::vector<Handle>& living = state_.worlds[world_].members[query_.kind];
    members_.resize(living.size());
    points_.resize(living.size());
    Id table = no_id;
    std::vector<std::uint32_t>* member_by_row = nullptr;
    for (std::uint32_t place = 0; place < living.size(); ++place) {
        const Handle entity = living[place];
        members_[place] = {entity, state_.identity(entity).serial};
        points_[place] = position(entity);
        if (store::table_of(entity) != table) {
            table = store::table_of(entity);
            member_by_row = &tracked_[std::ranges::lower_bound(tables_, table) - tables_.begin()].member;
        }
        if (!member_by_row->empty()) (*member_by_row)[store::row_of(entity)] = place;
    }
    index_.build(points_, radius * cell_in_radii);
    strays_.clear();
    slack_ = 0;
    arrived_ = 0;
    built_ = true;
}

std::span<Candidate> Neighbourhood::find(Vec3 centre, double radius, Search& search) const {
    const double radius_squared = radius * radius;
    const std::span<const std::uint32_t> places = index_.find(centre, radius + slack_, search.places);
    if (search.found.size() < places.size() + strays_.size()) search.found.resize(places.size() + strays_.size());
    Candidate* end = search.found.data();
    for (const std::uint32_t place : places) {
        const Member member = members_[place];
        *end = {member.entity, member.serial, length_squared(position(member.entity) - centre)};
        end += static_cast<int>(end->distance_squared <= radius_squared) & static_cast<int>(member.serial != 0);
    }
    const MaskWord near = kernels_.near(stray_places_, centre, radius_squared);
    for_each_lane(&near, 1, [&](Id stray) {
        const Handle entity = strays_[stray];
        *end++ = {entity, state_.identity(entity).serial, length_squared(position(entity) - centre)};
    });
    if (some_died_)
        end =
            std::remove_if(search.found.data(), end, [&](const Candidate& one) { return !state_.exists(one.entity); });
    return {search.found.data(), end};
}

void Neighbours::forget() { all_.clear(); }

const Neighbourhood& Neighbours::of(const program::Query& query, Id world, double radius) {
    const std::scoped_lock lock(mutex_);
    all_.resize(state_.worlds.size() * state_.program->neighbourhoods);
    std::unique_ptr<Neighbourhood>& neighbourhood = all_[world * state_.program->neighbourhoods + query.neighbourhood];
    if (!neighbourhood) neighbourhood = std::make_unique<Neighbourhood>(state_, kernels_, world, query);
    if (neighbourhood->fresh_for != step_) neighbourhood->refresh(radius);
    neighbourhood->fresh_for = step_;
    return *neighbourhood;
}

}  // namespace cbp::vm
