#include "vm/selectors/neighbours.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "vm/places.hpp"

namespace cbp::vm {
namespace {

using program::no_id;
using program::to_number;
using store::Handle;

// Many searches look beyond their radius, and all by the slack.
constexpr double reach_in_radii = 1.4;
constexpr double step_in_rows = 0.12;  // a longer move is a jump
constexpr double slack_in_rows = 0.2;  // with more, a search reads too many rows
constexpr std::size_t most_strays = 256;
// Building costs as much for each member as this many candidates that turn out to be too far.
constexpr std::size_t waste_to_rebuild = 3;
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
      first_slots_(state.worlds.size() == 1 ? state.tables.size() + 1 : 0) {
    for (const program::Query& other : state.program->queries) {
        if (other.neighbourhood == query.neighbourhood && other.clearance != no_id) {
            clearances_.emplace_back(other.table, other.clearance);
        }
    }
}

Vec3 Neighbourhood::position(std::size_t slot) const {
    return {to_number(positions_[0][slot]), to_number(positions_[1][slot]), to_number(positions_[2][slot])};
}

void Neighbourhood::refresh(double radius) {
    if (asked_ != 0) company_ = static_cast<double>(found_.exchange(0)) / static_cast<double>(asked_.exchange(0));
    // Following moves takes a pass over whole tables, which with many worlds are mostly others' rows.
    if (state_.worlds.size() > 1) {
        copy_positions();
        return rebuild(radius);
    }
    if (!make_room()) built_ = false;
    const bool followed = follow_moves(index_.row_height() * step_in_rows);
    if (!followed) void_clearances();
    const std::vector<Handle>& living = state_.worlds[world_].members[query_.kind];
    if (!followed || index_.strays() > most_strays || slack_ > index_.row_height() * slack_in_rows ||
        waste_ > waste_to_rebuild * living.size()) {
        members_.resize(living.size());
        for (Id place = 0; place < living.size(); ++place) {
            members_[place] = {living[place], slot_of(living[place])};
            places_[members_[place].slot] = place;
        }
        rebuild(radius);
    }
    some_died_ = living.size() != members_.size();
}

bool Neighbourhood::make_room() {
    const auto fits = [&](Id table) {
        return first_slots_[table] + state_.tables[table].size() <= first_slots_[table + 1];
    };
    if (std::ranges::all_of(tables_, fits)) return true;
    for (Id table = 0; table < state_.tables.size(); ++table) {
        const std::size_t rows = std::ranges::binary_search(tables_, table) ? state_.tables[table].size() : 0;
        first_slots_[table + 1] = first_slots_[table] + (rows + rows / 4 + 7) / 8 * 8;
    }
    for (std::vector<Word>& column : positions_) column.assign(first_slots_.back(), 0);
    places_.resize(first_slots_.back());
    return false;
}

void Neighbourhood::copy_positions() {
    const std::vector<Handle>& living = state_.worlds[world_].members[query_.kind];
    members_.resize(living.size());
    for (std::vector<Word>& column : positions_) column.resize(living.size());
    gather_vecs(state_, query_.position, living, {positions_[0].data(), positions_[1].data(), positions_[2].data()});
    for (std::size_t slot = 0; slot < living.size(); ++slot) members_[slot] = {living[slot], slot};
}

bool Neighbourhood::follow_moves(double step) {
    std::vector<Handle> arrivals;
    double largest = 0;
    for (const Id id : tables_) {
        const store::Table& table = state_.tables[id];
        if (table.size() == 0) continue;
        const auto last = [&](std::size_t axis) { return positions_[axis].data() + first_slots_[id]; };
        jumped_.assign(mask_words(table.size()), 0);
        largest =
            std::max(largest, kernels_.track(jumped_.data(), {last(0), last(1), last(2)},
                                             past_columns(state_, query_.position, id), step * step, table.size()));
        for_each_lane(jumped_.data(), static_cast<Id>(jumped_.size()), [&](Id row) {
            if (row < table.size() && table.identity(row).life() == store::Life::alive &&
                table.identity(row).serial <= newest_serial_)
                arrivals.push_back(table.handle(row));
        });
    }
    const std::vector<Handle>& living = state_.worlds[world_].members[query_.kind];
    auto newborn = living.end();
    while (newborn != living.begin() && state_.identity(newborn[-1]).serial > newest_serial_) --newborn;
    arrivals.insert(arrivals.end(), newborn, living.end());

    // Rounded up, so that the odometer never runs slow.
    const double moved = std::sqrt(largest) * (1 + 1e-9) + 1e-150;
    odometer_ = std::nextafter(odometer_ + moved, std::numeric_limits<double>::infinity());
    slack_ += moved;
    const bool follows = built_ && arrivals.size() <= most_arrivals;
    if (follows && !arrivals.empty()) admit(arrivals);
    if (!living.empty()) newest_serial_ = std::max(newest_serial_, state_.identity(living.back()).serial);
    return follows;
}

void Neighbourhood::admit(const std::vector<Handle>& arrivals) {
    points_.clear();
    for (const Handle entity : arrivals) {
        const std::size_t slot = slot_of(entity);
        if (state_.identity(entity).serial > newest_serial_) {
            places_[slot] = static_cast<Id>(members_.size());
            members_.push_back({entity, slot});
        }
        index_.put(places_[slot], points_.emplace_back(position(slot)));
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
    points_.resize(members_.size());
    for (std::size_t place = 0; place < members_.size(); ++place) points_[place] = position(members_[place].slot);
    index_.build(points_, radius * reach_in_radii);
    slack_ = 0;
    waste_ = 0;
    built_ = true;
}

void Neighbourhood::sort(Id* first, Id count, Places& places) const {
    const Id words = mask_words(static_cast<Id>(members_.size()));
    if (count <= Kernels::quickly_sorted || words > 16 * count) return kernels_.sort(first, count);
    places.marks.resize(words);
    for (const Id place : std::span(first, count)) set_bit(places.marks.data(), place);
    std::array<Id, 8> following{};
    std::copy_n(first + count, following.size(), following.begin());
    kernels_.list_lanes(first, places.marks.data(), words, count);
    std::ranges::copy(following, first + count);
    std::ranges::fill(places.marks, 0);
}

std::span<Asker> Neighbourhood::scan(std::span<Asker> askers, bool in_creation_order, Places& places) const {
    constexpr Id enough = 512;
    places.list.resize(enough + index_.size() + space::PointIndex::padding);
    askers = askers.first(kernels_.scan(places.list.data(), index_, askers, slack_, enough));
    if (!in_creation_order) return askers;
    Id first = 0;
    for (const Asker& asker : askers) {
        if (asker.end - first > 1) sort(places.list.data() + first, asker.end - first, places);
        first = asker.end;
    }
    return askers;
}

std::span<const Id> Neighbourhood::find_around(Vec3 low, Vec3 high, double reach, Places& places) const {
    places.list.resize(index_.size() + space::PointIndex::padding);
    Id* const first = places.list.data();
    Id* end = first + kernels_.scan_box(first, index_, low, high, reach + slack_);
    if (some_died_) end = std::remove_if(first, end, [&](Id place) { return !state_.exists(members_[place].entity); });
    sort(first, static_cast<Id>(end - first), places);
    return {first, end};
}

void Neighbourhood::note_search(std::size_t askers, std::size_t found, std::size_t scanned) const {
    const std::size_t stray_vectors = (index_.strays() + space::PointIndex::padding - 1) / space::PointIndex::padding;
    // An asker mostly finds itself, which no index would spare it.
    waste_ += scanned - std::min(scanned, found + askers) + askers * stray_vectors;
    asked_ += askers;
    found_ += found;
}

void Neighbourhood::note_crowd(std::size_t askers, std::size_t found, std::size_t scanned) const {
    const double share_in_slack = std::min(3 * slack_ / index_.row_height(), 1.0);
    waste_ += static_cast<std::size_t>(static_cast<double>(scanned) * share_in_slack) +
              askers * index_.strays() / Huddle::most / space::PointIndex::padding;
    asked_ += askers;
    found_ += found;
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
