// Where the interpreter turns to the host.
#include <utility>

#include "vm/interpreter.hpp"

namespace cbp::vm {

void Interpreter::ask_for_time() {
    if (!host->is_out_of_time()) return;
    // It ends the step as an overflow does. The effect is there so that the step has something to settle.
    effects.add(*world_table_, 0, 0);
    effects.overflowed_at = 0;
    effects.out_of_time = true;
}

void Interpreter::call_host(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const Lanes* inputs = lanes(frame, in.inputs);
    Word* arguments = stack_.take<Word>(in.inputs.size());
    for_each_lane(active, frame.words, [&](Id lane) {
        for (std::size_t part = 0; part < in.inputs.size(); ++part) arguments[part] = inputs[part][lane];
        std::array<Word, 3> result{};
        if (!host->calculate(program_.sites[in.id], arguments, result.data()))
            fault(frame, in, lane, std::exchange(result, {})[0]);
        for (std::size_t part = 0; part < in.outputs.size(); ++part) frame.word(in.outputs[part])[lane] = result[part];
    });
}

}  // namespace cbp::vm
