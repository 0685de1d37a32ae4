// The values that pass between a simulation and its host.
#pragma once

#include <array>
#include <compare>
#include <concepts>
#include <cstdint>
#include <string>
#include <variant>

#include "cbp/error.hpp"

namespace cbp {

using Vec = std::array<double, 3>;

// An entity of one simulation, and of the forks made from it later. It never comes to mean another entity, except
// after restoring from bytes. The default is `none`.
struct Entity {
    std::uint64_t id = 0;

    explicit operator bool() const { return id != 0; }
    auto operator<=>(const Entity&) const = default;
};

enum class Type { number, boolean, text, vec, entity };

// A table's row is the text of its name. Where an entity is wanted, the text of its name will do. Numbers must be
// finite and text must be UTF-8.
struct Value : std::variant<double, bool, std::string, Vec, Entity> {
    using variant::variant;
    template <std::integral Whole>
        requires(!std::same_as<Whole, bool>)
    Value(Whole number) : variant(static_cast<double>(number)) {}

    Type type() const { return static_cast<Type>(index()); }

    // Throws if it has another type.
    template <class T>
    T as() const {
        if (const T* value = std::get_if<T>(this)) return *value;
        throw Error(Error::Kind::invalid, "the value has another type");
    }
};

struct NamedValue {
    std::string name;
    Value value;
};

// Such as "0.1.0".
CBP_PUBLIC const char* version();

}  // namespace cbp
