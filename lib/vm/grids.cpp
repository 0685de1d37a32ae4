// The grid functions.
#include "base/random.hpp"
#include "vm/interpreter.hpp"

namespace cbp::vm {

using program::Op;
using program::to_word;

space::PathFinder& Interpreter::path_finder(Id grid) {
    path_finders_.resize(program_.grids.size());
    if (!path_finders_[grid]) path_finders_[grid].emplace(program_.grids[grid]);
    return *path_finders_[grid];
}

void Interpreter::grid_operation(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const Stack::Level level(stack_);
    const space::Grid& grid = program_.grids[in.id];
    const Lanes* inputs = lanes(frame, in.inputs);
    const Lanes* outputs = lanes(frame, in.outputs);
    for_each_lane(active, frame.words, [&](Id lane) {
        if (gives_up()) return;
        const auto point = [&](std::size_t first) {
            return Vec3{inputs[first].number(lane), inputs[first + 1].number(lane), inputs[first + 2].number(lane)};
        };
        const auto give = [&](double number) { outputs[0][lane] = to_word(number); };
        const auto give_point = [&](Vec3 result) {
            give(result.x);
            outputs[1][lane] = to_word(result.y);
            outputs[2][lane] = to_word(result.z);
        };
        switch (in.op) {
        case Op::grid_cell: return give(grid.cell(point(0)).value_or(0));
        case Op::grid_solid: return give(grid.solid(point(0)) ? 1 : 0);
        case Op::grid_wrapped: return give_point(grid.wrapped(point(0)));
        case Op::grid_clear: return give(grid.clear(point(0), point(3)) ? 1 : 0);
        case Op::grid_path_length: return give(path_finder(in.id).length(point(0), point(3)));
        case Op::grid_path_step: return give_point(path_finder(in.id).step(point(0), point(3)));
        default: {
            // With no cell to choose, no number is drawn.
            Word& stream = frame.table->words(in.a.index)[frame.row(lane)];
            Word advanced = stream;
            const std::optional<Vec3> cell = grid.random_cell(point(0), inputs[3].number(lane), random::draw(advanced));
            if (cell) stream = advanced;
            return give_point(cell.value_or(point(0)));
        }
        }
    });
}

}  // namespace cbp::vm
