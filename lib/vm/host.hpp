// The program that embeds a run of an open scenario.
#pragma once

#include <cstddef>

#include "base/limits.hpp"
#include "program/code.hpp"
#include "store/handle.hpp"

namespace cbp::vm {

class Host {
public:
    virtual ~Host() = default;

    // Step 2, after the input script.
    virtual void take_input() = 0;
    // A `call`, or a native component's turn, as its step ends.
    virtual void react(const program::Site& site, store::Handle entity, const program::Word* arguments) = 0;
    // A function in an expression. If it gives false, the first word of the result is the text of a fault.
    virtual bool calculate(const program::Site& site, const program::Word* arguments, program::Word* result) = 0;
    // Asked now and then in long work, from any thread. Once it is true, the world is stopped.
    virtual bool is_out_of_time() = 0;

    std::size_t most_entities = limits::entities;
};

}  // namespace cbp::vm
