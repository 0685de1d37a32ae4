// What crosses between C and C++.
#pragma once

#include <algorithm>
#include <any>

#include "cbp/cbp.h"
#include "cbp/cbp.hpp"

struct cbp_options : cbp::LoadOptions {};
struct cbp_scenario : cbp::Scenario {};

namespace cbp::c {

// Keeps the message. Called in a catch block.
cbp_status status_of_exception() noexcept;

template <class Body>
cbp_status guarded(Body body) noexcept {
    try {
        body();
        return CBP_OK;
    } catch (...) {
        return status_of_exception();
    }
}

template <class T>
T& need(T* pointer) {
    if (pointer == nullptr) throw Error(Error::Kind::invalid, "an argument is a null pointer");
    return *pointer;
}

inline const char* text(const char* pointer) { return &need(pointer); }

template <class T>
std::span<const T> list(const T* items, std::size_t count) {
    return {count == 0 ? nullptr : &need(items), count};
}

// A callback is handed a Simulation that C never made, so the C type is only a name for it.
inline Simulation& of(cbp_simulation* simulation) { return need(reinterpret_cast<Simulation*>(simulation)); }
inline const Simulation& of(const cbp_simulation* simulation) {
    return need(reinterpret_cast<const Simulation*>(simulation));
}
inline cbp_simulation* handle_of(Simulation* simulation) { return reinterpret_cast<cbp_simulation*>(simulation); }

Type from_c(std::int32_t type);
Value from_c(const cbp_value& value);
NamedValue from_c(const cbp_named& named);

template <class Item>
auto from_c(const Item* items, std::size_t count) {
    std::vector<decltype(from_c(*items))> all;
    for (const Item& item : list(items, count)) all.push_back(from_c(item));
    return all;
}

// These point into what they are given.
cbp_value to_c(const Value& value);
inline cbp_named to_c(const NamedValue& named) { return {named.name.c_str(), to_c(named.value)}; }
inline const char* to_c(const std::string& words) { return words.c_str(); }
inline cbp_entity to_c(Entity entity) { return entity.id; }
cbp_event to_c(const Event& event);
cbp_reply to_c(const Dialogue::Reply& reply);
cbp_drawing to_c(const Drawing& drawing);
cbp_column to_c(const Column& column);

template <class Item>
auto to_c(std::span<const Item> items) {
    std::vector<decltype(to_c(items[0]))> all;
    all.reserve(items.size());
    for (const Item& item : items) all.push_back(to_c(item));
    return all;
}

// What this thread was given last, and what that points into.
std::array<std::any, 2>& given();

template <class Item, class InC>
void give(Item item, InC* result) {
    need(result) = to_c(given()[0].emplace<Item>(std::move(item)));
}

template <class Item, class InC>
void give(std::vector<Item> items, const InC** result, std::size_t* count) {
    need(count) = items.size();
    const std::span<const Item> kept = given()[0].emplace<std::vector<Item>>(std::move(items));
    need(result) = given()[1].emplace<std::vector<InC>>(to_c(kept)).data();
}

}  // namespace cbp::c
