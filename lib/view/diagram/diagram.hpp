// A machine, a dialogue or the flow of scenes, as nested boxes and labelled arrows.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/scenario.hpp"
#include "program/program.hpp"

namespace cbp::view {

// How often something happened; nothing if it was not counted.
using Count = std::optional<std::uint64_t>;

struct Diagram {
    enum class Kind { machine, scenes, dialogue };

    struct Node {
        // A marker is no place to stay in: a history state, `previous`, or where a talk starts or ends.
        enum class Shape { box, parallel, marker };

        std::string name;
        Shape shape = Shape::box;
        int parent = 0;
        Span span;
        Count count;
        bool initial = false;
        std::string note;
    };

    struct Edge {
        static constexpr int nowhere = -1;  // a transition without `to`

        int from = 0;
        int to = nowhere;
        std::string label;
        Span span;
        Count count;
    };

    Kind kind = Kind::machine;
    std::string name;
    std::vector<Node> nodes;  // parents first; node 0 is the diagram itself, and a machine's states keep their numbers
    std::vector<Edge> edges;

    std::vector<std::vector<int>> children() const;
    std::string title() const;
};

// With its count, if it has one: `after 2s ×3`.
std::string counted(const std::string& label, Count count);

// What coverage counted, over any number of runs of one file.
class Counts {
public:
    void add(const program::Program& program, std::span<const std::uint64_t> reached);
    // An anchor gives several rules one span, so `owner`, the first word of the probe's name, tells them apart.
    Count of(program::Probe::Kind kind, Span span, std::string_view owner = {}) const;

private:
    std::map<std::pair<program::Probe::Kind, Span>, std::map<std::string, std::uint64_t>> counts_;
};

// The machines, in their order; the scenes, if there are any; then the dialogues.
std::vector<Diagram> diagrams_of(const model::Scenario& scenario, const Sources& sources, const Counts& counts = {});

// Each makes one document of them all.
std::string to_mermaid(std::span<const Diagram> diagrams);
std::string to_dot(std::span<const Diagram> diagrams);

}  // namespace cbp::view
