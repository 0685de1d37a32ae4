// Spreads a block's rows over threads.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "vm/interpreter.hpp"

namespace cbp::sim {

using program::Id;
using program::Word;

// None of these can change a result.
struct Tuning {
    unsigned threads = 1;
    Id batch_size = 8192;                  // at most vm::largest_batch
    const vm::Kernels* kernels = nullptr;  // the CPU's fastest by default
    vm::Host* host = nullptr;              // needed by a program that calls one
};

// The cores that this process may use.
unsigned available_threads();

// A row's effects in one run all come from one thread, and each run's are gathered before the next begins. So each
// entity's effects stay in order, which is all that the end of the step needs.
class Workers {
public:
    Workers(store::State& state, const Tuning& tuning);

    void run(Id block, const vm::MaskWord* which);
    void run(Id block, std::span<const Id> rows, const Word* const* arguments = nullptr);

    // Calls `work` with each number below `count`, on any thread, with that thread's interpreter.
    void spread(std::size_t count, const std::function<void(vm::Interpreter&, std::size_t)>& work);

    vm::Effects& effects() { return first_.effects; }
    vm::Neighbours& neighbours() { return neighbours_; }
    const vm::Kernels& kernels() const { return kernels_; }
    vm::Host* host() const { return tuning_.host; }
    Id batch_size() const { return tuning_.batch_size; }
    // The rows that a thread takes at a time. They are fewer than a large batch, so that more tables are worth sharing.
    Id share() const { return share_; }
    void explain(bool explaining) { first_.explaining = explaining; }

private:
    bool worth_spreading(std::size_t rows) const { return tuning_.threads > 1 && rows >= std::size_t{4} * share_; }

    store::State& state_;
    Tuning tuning_;
    const vm::Kernels& kernels_;
    Id share_;
    vm::Neighbours neighbours_;
    vm::Interpreter first_;
    std::vector<std::unique_ptr<vm::Interpreter>> others_;
};

}  // namespace cbp::sim
