#include "compile/plan/initial_values.hpp"

#include <fmt/format.h>

#include "space/mesh.hpp"

namespace cbp::compile {
namespace {

using model::Builtin;

ExprPtr number_expression(double number) {
    return std::make_shared<const Expr>(Expr{.kind = Expr::Kind::number, .number = number});
}

ExprPtr vec_expression(Vec3 vec) {
    return std::make_shared<const Expr>(
        Expr{.kind = Expr::Kind::call,
             .name = {"vec"},
             .parts = {number_expression(vec.x), number_expression(vec.y), number_expression(vec.z)}});
}

double command_to_send(Compilation& compilation, const syntax::Name& given, const std::string& by_default, Span span) {
    const std::string& name = given ? given.text : by_default;
    if (!compilation.survey.handled.contains(name)) return -1;
    const Id command = compilation.commands.at(name);
    if (!compilation.program.commands[command].arguments.empty()) {
        compilation.error(given ? given.span : span,
                          fmt::format("a Collider cannot send '{}', which takes arguments", name),
                          "`sender` is the other entity");
    }
    return command;
}

void add_mesh_values(Compilation& compilation, std::vector<model::Variable>& values) {
    const model::Variable* path = find_variable(values, "mesh");
    if (path == nullptr || path->value->kind == Expr::Kind::invalid) return;
    if (path->value->kind != Expr::Kind::text) {
        return compilation.error(path->value->span, "a mesh is loaded before the run, so its path must be plain text");
    }
    const Id asset = compilation.mesh(path->value->name.text, path->value->span);
    if (asset == no_id) return;
    const space::Mesh& mesh = *compilation.program.scenery.meshes[asset].mesh;
    values.push_back({{"_asset"}, number_expression(asset)});
    values.push_back({{"vertices"}, number_expression(static_cast<double>(mesh.vertex_count()))});
    values.push_back({{"triangles"}, number_expression(static_cast<double>(mesh.triangle_count()))});
    values.push_back({{"bounds_min"}, vec_expression(mesh.bounds.min)});
    values.push_back({{"bounds_max"}, vec_expression(mesh.bounds.max)});
}

}  // namespace

const model::Variable* find_variable(const std::vector<model::Variable>& variables, const std::string& name) {
    const auto found =
        std::ranges::find_if(variables, [&](const model::Variable& one) { return one.name.text == name; });
    return found == variables.end() ? nullptr : &*found;
}

std::vector<model::Variable> attached_values(Compilation& compilation, const model::Component& type,
                                             const model::Attachment& attachment) {
    std::vector<model::Variable> values = attachment.values;
    if (type.builtin == Builtin::mesh_filter) add_mesh_values(compilation, values);
    if (type.builtin == Builtin::collider) {
        values.push_back({{"_with"}, number_expression(attachment.with ? compilation.filter(*attachment.with) : 0)});
        values.push_back(
            {{"_touch"}, number_expression(command_to_send(compilation, attachment.touch, "Touch", attachment.span))});
        values.push_back(
            {{"_leave"}, number_expression(command_to_send(compilation, attachment.leave, "Leave", attachment.span))});
    }
    return values;
}

bool is_structural(const model::Component& type, const std::string& setting) {
    if (type.builtin == Builtin::collider && (setting == "with" || setting == "touch" || setting == "leave"))
        return true;
    return setting == "id" || (type.builtin == Builtin::mesh_filter && setting == "mesh");
}

model::Attachment attachment_of(Compilation& compilation, const model::Component& type, const Statement& add) {
    model::Attachment attachment{.span = add.span};
    for (const syntax::Setting& setting : add.settings) {
        const std::string& key = setting.field.text;
        const Expr& value = *setting.value;
        if (!is_structural(type, key) || value.kind == Expr::Kind::invalid) continue;
        if (key == "mesh") {
            attachment.values.push_back({setting.field, setting.value});
        } else if (value.kind != Expr::Kind::name && value.kind != Expr::Kind::text) {
            compilation.error(value.span, fmt::format("'{}' takes a name, not a value to compute", key));
        } else if (key == "with") {
            attachment.with = {{value.name.text, value.span}};
            compilation.check_kind(attachment.with->front());
        } else {
            (key == "id"      ? attachment.id
             : key == "touch" ? attachment.touch
                              : attachment.leave) = {value.name.text, value.span};
        }
    }
    return attachment;
}

const model::Attachment* attachment_in(const model::Blueprint& user, const Plan& plan, const PartPlan& part) {
    return part.attachment == nullptr ? nullptr : &user.components[part.attachment - plan.blueprint->components.data()];
}

bool needs_place(const model::Component& type) {
    return type.builtin == Builtin::movement || type.builtin == Builtin::collider || type.builtin == Builtin::camera ||
           type.builtin == Builtin::speaker || type.builtin == Builtin::dialogue_controller;
}

bool is_read_late(const model::Component& type, const model::Variable& value) {
    return type.builtin == Builtin::dialogue_controller && value.name.text == "can_talk" &&
           value.value->kind != Expr::Kind::boolean;
}

}  // namespace cbp::compile
