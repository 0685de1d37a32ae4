// Compiles expressions and statements from outside, and runs them so that a failure leaves no mark.
#pragma once

#include <list>
#include <mutex>

#include "api/values.hpp"
#include "compile/fragment.hpp"
#include "engine/scenario.hpp"
#include "sim/context.hpp"

namespace cbp::api {

using Form = compile::Fragment::Form;

// Runs a block of `code` for one entity, or the world, apart from the run's own effects. What it wrote is undone
// when this ends, unless it was committed.
class Trial {
public:
    struct Columns {
        std::vector<std::pair<Id, Id>> list;  // each with its table
        bool only_own_row = false;            // of those in the actor's table
    };
    static Columns written_by(const program::Program& code, Id block);

    Trial(sim::Context& context, const program::Program& code, Id block, const Columns& written, store::Handle actor,
          const Word* arguments = nullptr);
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;
    ~Trial();

    std::optional<Diagnostic> fault() const;
    // The first effect of this kind; the site is null if there is none.
    std::pair<const program::Site*, const Word*> effect(program::Site::Kind kind) const;
    void commit();

private:
    sim::Context& context_;
    const program::Program& code_;
    vm::Effects effects_;
    std::vector<std::pair<void*, std::string>> before_;
};

// The fragments of one scenario that were used last. Threads may share it.
class Fragments {
    struct Entry {
        Form form;
        Id table;
        std::string text;
        compile::Fragment fragment;
        Trial::Columns written;
    };

public:
    // A fragment's late constants are set for each run of it, so whoever uses one has it to themselves.
    class Lease {
    public:
        // Throws if it does not compile.
        Lease(Fragments& pool, Form form, std::string_view text, Id table);
        Lease(const Lease&) = delete;
        Lease& operator=(const Lease&) = delete;
        ~Lease();

        // Code that does the same now in a scenario, which cannot name spawned entities. Nothing if there is none.
        std::optional<std::string> in_a_scenario(const store::State& state) const;
        Type type() const;  // of an expression
        // These throw if it faults.
        Value evaluate(sim::Context& context, store::Handle actor);
        void perform(sim::Context& context, store::Handle actor);

    private:
        void bind(store::State& state);
        void check(const Trial& trial) const;

        Fragments& pool_;
        std::list<Entry> own_;
    };

    explicit Fragments(const engine::Compiled& compiled) : compiled_(compiled) {}

private:
    Entry compile(Form form, std::string_view text, Id table) const;
    Error error_in(Form form, std::string_view text, const std::vector<Diagnostic>& diagnostics) const;

    const engine::Compiled& compiled_;
    std::mutex mutex_;
    std::list<Entry> idle_;  // the last used first
};

}  // namespace cbp::api
