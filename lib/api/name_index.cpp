#include "api/name_index.hpp"

#include <algorithm>

#include "store/describe.hpp"

namespace cbp::api {
namespace {

// Building the index takes about as long as this many searches, and a short roster needs none.
constexpr unsigned searches_before_indexing = 32;
constexpr std::size_t short_roster = 256;

}  // namespace

store::Handle NameIndex::find(const store::State& state, std::string_view name) {
    if (state.worlds[0].roster.size() > short_roster && (!latest_.empty() || ++searches_ > searches_before_indexing)) {
        catch_up(state);
        const auto found = latest_.find(std::string(name));
        if (found != latest_.end() && state.exists(found->second)) return found->second;
    }
    return store::entity_named(state, 0, name);
}

void NameIndex::catch_up(const store::State& state) {
    const std::vector<store::Handle>& roster = state.worlds[0].roster;
    if (latest_.size() > 2 * roster.size()) {
        latest_.clear();
        last_serial_ = 0;
    }
    const auto serial_of = [&](store::Handle entity) { return state.identity(entity).serial; };
    for (auto next = std::ranges::upper_bound(roster, last_serial_, {}, serial_of); next != roster.end(); ++next)
        latest_[store::name_of(state, *next)] = *next;
    last_serial_ = serial_of(roster.back());
}

}  // namespace cbp::api
