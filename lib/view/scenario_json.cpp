#include "view/scenario_json.hpp"

#include <fmt/format.h>

#include "space/mesh.hpp"
#include "view/diagram/svg.hpp"
#include "view/json.hpp"

namespace cbp::view {
namespace {

// Hands out a limited amount, and notes who went without.
class Allowance {
public:
    Allowance(std::size_t amount, std::vector<std::string>& losses) : left_(amount), losses_(losses) {}

    bool grants(std::size_t amount, std::string loss) {
        if (amount > left_) {
            losses_.push_back(std::move(loss));
            return false;
        }
        left_ -= amount;
        return true;
    }

private:
    std::size_t left_;
    std::vector<std::string>& losses_;
};

std::string sources_json(const Sources& sources, Allowance allowance) {
    std::string list = "[";
    for (std::uint32_t file = 1; file <= sources.size(); ++file) {
        const std::string& path = sources.path(file);
        const bool fits = allowance.grants(sources.text(file).size(), "The text of " + path + " is left out.");
        json::append(list,
                     json::object({{"path", json::text(path)}, {"text", json::text(fits ? sources.text(file) : "")}}));
    }
    return list + "]";
}

// A row has `#` for a solid cell and `.` for any other.
std::string grid_json(const model::Grid& grid, Allowance& allowance) {
    if (!allowance.grants(grid.rows.size() * grid.rows[0].size(), "Grid " + grid.name.text + " is left out."))
        return "[]";
    return json::list(grid.rows, [&](const std::u32string& row) {
        std::string cells;
        for (const char32_t cell : row) cells += grid.solid.find(cell) == std::u32string::npos ? '.' : '#';
        return json::text(cells);
    });
}

space::Mesh box_of(const space::Bounds& bounds) {
    space::Mesh box{.triangles = {{0, 2, 3},
                                  {0, 3, 1},
                                  {4, 5, 7},
                                  {4, 7, 6},
                                  {0, 1, 5},
                                  {0, 5, 4},
                                  {2, 6, 7},
                                  {2, 7, 3},
                                  {0, 4, 6},
                                  {0, 6, 2},
                                  {1, 3, 7},
                                  {1, 7, 5}}};
    for (const double z : {bounds.min.z, bounds.max.z}) {
        for (const double y : {bounds.min.y, bounds.max.y}) {
            for (const double x : {bounds.min.x, bounds.max.x}) box.positions.push_back({x, y, z});
        }
    }
    return box;
}

std::string mesh_json(const space::Mesh& mesh) {
    const auto point = [](Vec3 at) { return fmt::format("{:.5g},{:.5g},{:.5g}", at.x, at.y, at.z); };
    const auto corners = [](const auto& triangle) { return fmt::format("{}", fmt::join(triangle, ",")); };
    return json::object(
        {{"points", json::list(mesh.positions, point)}, {"corners", json::list(mesh.triangles, corners)}});
}

std::string diagram_json(const Diagram& diagram, const Sources& sources, Allowance& allowance) {
    constexpr std::array kinds{"machine", "scenes", "dialogue"};
    const std::string svg = can_draw(diagram) ? to_svg_element(diagram, sources) : "";
    const bool fits = allowance.grants(svg.empty() ? std::string::npos : svg.size(),
                                       "The diagram of " + diagram.title() + " is left out.");
    const auto node_json = [](const Diagram::Node& node) {
        const bool is_marker = node.shape == Diagram::Node::Shape::marker;
        return fmt::format("[{},{}]", json::text(is_marker ? "" : node.name), node.parent);
    };
    return json::object({{"kind", json::text(kinds[static_cast<std::size_t>(diagram.kind)])},
                         {"name", json::text(diagram.name)},
                         {"title", json::text(diagram.title())},
                         {"nodes", fits ? json::list(diagram.nodes, node_json) : "[]"},
                         {"svg", json::text(fits ? svg : "")}});
}

// By `DIALOGUE.NODE REPLY`. A line with holes is known only once it is said, so it is left out.
std::string replies_json(const std::vector<model::Dialogue>& dialogues, Allowance allowance) {
    std::string object = "{";
    for (const model::Dialogue& dialogue : dialogues) {
        std::string members = "{";
        const auto add = [&](const std::string& node, const std::string& reply, const syntax::ExprPtr& line) {
            if (!line || line->kind != syntax::Expr::Kind::text) return;
            const std::string key = fmt::format("{}.{} {}", dialogue.name.text, node, reply);
            json::append(members, json::text(key) + ":" + json::text(line->name.text));
        };
        for (std::size_t at = 1; at < dialogue.steps.size(); ++at) {
            const model::Step& chosen = dialogue.steps[at - 1];
            if (chosen.kind == model::Step::Kind::reply) add(chosen.node, chosen.reply, dialogue.steps[at].value);
        }
        for (const model::Node& node : dialogue.nodes) {
            for (const model::Reply& reply : node.replies) {
                if (dialogue.steps.empty() && !reply.lines.empty())
                    add(node.name.text, reply.id.text, reply.lines[0].text);
            }
        }
        if (members.size() > 1 &&
            allowance.grants(members.size(), "The replies of " + dialogue.name.text + " are shown by their ids."))
            json::append(object, std::string_view(members).substr(1));
    }
    return object + "}";
}

}  // namespace

std::string title_of(const engine::Compiled& compiled) {
    return compiled.model.name.empty() ? compiled.path.substr(compiled.path.rfind('/') + 1) : compiled.model.name;
}

std::string scenario_json(const engine::Compiled& compiled, const Counts& counts) {
    const program::Program& program = compiled.program;
    std::vector<std::string> losses;
    Allowance cells(most_grid_cells, losses);
    Allowance mesh_parts(most_mesh_parts, losses);
    Allowance diagram_bytes(most_diagram_bytes, losses);
    const auto grid = [&](const model::Grid& one) { return grid_json(one, cells); };
    const auto mesh = [&](const program::MeshAsset& asset) {
        const bool fits = mesh_parts.grants(asset.mesh->vertex_count() + asset.mesh->triangle_count(),
                                            "Mesh " + program.texts[asset.name] + " is drawn as its bounding box.");
        return fits ? mesh_json(*asset.mesh) : mesh_json(box_of(asset.mesh->bounds));
    };
    const auto diagram = [&](const Diagram& one) { return diagram_json(one, compiled.sources, diagram_bytes); };
    return json::object(
        {{"description", json::text(compiled.model.description)},
         {"rate", json::number(program.rate)},
         {"keys", json::list(program.keys, [](const program::Key& key) { return json::text(key.name); })},
         {"sources", sources_json(compiled.sources, {most_source_bytes, losses})},
         {"replies", replies_json(compiled.model.dialogues, {most_reply_bytes, losses})},
         {"grids", json::list(compiled.model.grids, grid)},
         {"meshes", json::list(program.scenery.meshes, mesh)},
         {"diagrams", json::list(diagrams_of(compiled.model, compiled.sources, counts), diagram)},
         {"losses", json::list(losses, json::text)}});
}

}  // namespace cbp::view
