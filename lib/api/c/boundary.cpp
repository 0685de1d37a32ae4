#include "api/c/boundary.hpp"

#include <algorithm>

namespace cbp::c {
namespace {

// Copying one cannot fail, as copying its message could.
thread_local std::exception_ptr last_error;
thread_local const char* last_message = "";

}  // namespace

cbp_status status_of_exception() noexcept {
    last_error = std::current_exception();
    try {
        throw;
    } catch (const Error& error) {
        last_message = error.what();
        return static_cast<cbp_status>(CBP_INVALID + static_cast<int>(error.kind()));
    } catch (const std::exception& error) {
        last_message = error.what();
    } catch (...) {
        last_message = "an unknown exception";
    }
    return CBP_FAILED;
}

std::array<std::any, 2>& given() {
    thread_local std::array<std::any, 2> kept;
    return kept;
}

Type from_c(std::int32_t type) {
    if (type < CBP_NUMBER || type > CBP_ENTITY) throw Error(Error::Kind::invalid, "a type is no cbp_type");
    return static_cast<Type>(type);
}

Value from_c(const cbp_value& value) {
    switch (from_c(value.type)) {
    case Type::boolean: return value.number != 0;
    case Type::text: return std::string(text(value.text));
    case Type::vec: return std::to_array(value.vec);
    case Type::entity: return Entity{value.entity};
    case Type::number: break;
    }
    return value.number;
}

NamedValue from_c(const cbp_named& named) { return {text(named.name), from_c(named.value)}; }

cbp_value to_c(const Value& value) {
    cbp_value result{static_cast<std::int32_t>(value.type())};
    if (const auto* number = std::get_if<double>(&value)) result.number = *number;
    if (const auto* boolean = std::get_if<bool>(&value)) result.number = *boolean ? 1 : 0;
    if (const auto* words = std::get_if<std::string>(&value)) result.text = words->c_str();
    if (const auto* vec = std::get_if<Vec>(&value)) std::ranges::copy(*vec, result.vec);
    if (const auto* entity = std::get_if<Entity>(&value)) result.entity = entity->id;
    return result;
}

cbp_event to_c(const Event& event) {
    return {event.id, event.tick, event.subject.c_str(), event.kind.c_str(), event.detail.c_str()};
}

cbp_reply to_c(const Dialogue::Reply& reply) {
    return {reply.id.c_str(), reply.text.c_str(), reply.enabled, reply.selected};
}

cbp_drawing to_c(const Drawing& drawing) {
    cbp_drawing result{drawing.entity.id, drawing.mesh.c_str(), drawing.material.c_str(), {}, drawing.on_screen};
    std::ranges::copy(drawing.matrix, result.matrix);
    return result;
}

cbp_column to_c(const Column& column) {
    return {column.values.data(), column.values.size(), column.table, column.field};
}

}  // namespace cbp::c

const char* cbp_error() { return cbp::c::last_message; }
const char* cbp_version() { return cbp::version(); }
