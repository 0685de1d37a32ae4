// From a scenario's model to a program.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/read_file.hpp"
#include "model/scenario.hpp"
#include "program/program.hpp"

namespace cbp::compile {

// The optimisations. None can change a trace or a hash.
struct Passes {
    bool constant_fields = true;   // what nothing assigns needs no column
    bool own_tables = true;        // a lone named entity gets a table, so reading it takes no look-up
    bool fusion = true;            // pairs of instructions become one, and nothing is computed twice
    bool neighbourhoods = true;    // spatial indexes, and skipping searches that can find nothing
    bool independent_rows = true;  // many ticks on one batch
    bool compact_columns = true;   // a tick reads and copies less: 16-bit timers, kept shadows, no unused columns

    static Passes none() { return {false, false, false, false, false, false}; }
};

struct Options {
    bool traces = true;     // if not, the program makes no events unless an expectation or a metric reads them
    bool coverage = false;  // counts Program::probes
    bool explains = false;  // gives verdicts on request
    Passes passes;
    // Number params that each world is given a value for. It is an error if one decides a `count`, `rate` or the like.
    std::vector<std::string> varying;
    ReadFile read_file = read_from_disk;  // for meshes
    std::optional<std::uint64_t> ticks;   // in place of the scenario's duration
    // Between ticks any field may be written, component added or command sent. The trace and hash are the same.
    bool open = false;
    // The `host` functions and the components whose code the host supplies. A Site's id is a place in this list.
    std::vector<std::string> hosted;
    // Only the outcome is wanted. A world's state cannot be saved, hashed or looked at, so less of it is kept.
    bool outcome_only = false;

    bool is_compact() const { return passes.compact_columns && !open; }
};

struct Compilation;

// Reports every error that it finds, in code that never runs too. Gives nothing if `diagnostics` then has any.
// For an open program, `opened` gets what fragments are compiled against, which refers to `scenario` and `sources`.
std::optional<program::Program> compile(const model::Scenario& scenario, const Options& options, const Sources& sources,
                                        Diagnostics& diagnostics, std::shared_ptr<const Compilation>* opened = nullptr);

}  // namespace cbp::compile
