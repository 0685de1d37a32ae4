// Where each field of a component gets its first value from.
#pragma once

#include "compile/compilation.hpp"

namespace cbp::compile {

// The values that the attachment gives, and those that the compiler works out from it: the hidden fields of a
// Collider, and the measures of a mesh.
std::vector<model::Variable> attached_values(Compilation& compilation, const model::Component& type,
                                             const model::Attachment& attachment);

// What an `add` says that is not a value to compute: its id, kinds, commands and mesh.
model::Attachment attachment_of(Compilation& compilation, const model::Component& type, const Statement& add);
bool is_structural(const model::Component& type, const std::string& setting);

const model::Variable* find_variable(const std::vector<model::Variable>& variables, const std::string& name);

// The attachment that `part` stands for in one of its plan's users, or null.
const model::Attachment* attachment_in(const model::Blueprint& user, const Plan& plan, const PartPlan& part);

// `can_talk` is read when a talk is about to start, not when the entity is made.
bool is_read_late(const model::Component& type, const model::Variable& value);
// Whether adding it implies a Transform.
bool needs_place(const model::Component& type);

}  // namespace cbp::compile
