// The host's own code, which takes the place of a scenario's stand-ins.
//
// It is called one at a time, on the thread that steps the simulation. Simulations of one scenario share it. An
// exception from it stops the run, with its message as the fault. A run is as deterministic as this code is.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cbp/value.hpp"

namespace cbp {

class Simulation;

// One run of a reaction, or of a native component's code. It comes as the step ends, in the entities' creation order.
// It may read and set fields, evaluate, and send, all at once; other input waits for the next tick. It may not step,
// fork, save or restore.
struct Call {
    Simulation& simulation;
    Entity entity;                     // none in the world's code
    std::span<const Value> arguments;  // of a component's command
};

// For `call name`.
struct Reaction {
    std::string name;
    std::function<void(const Call&)> run;
};

// For a `host` expression. It runs in the middle of a step, so it must not use the simulation. Within a step, each
// entity makes all its calls before the next in creation order makes any. Only inside a selector is it not promised
// which candidates it is called for, or in what order.
struct Function {
    std::string name;
    std::vector<Type> arguments;
    std::function<Value(std::span<const Value>)> run;
};

// A component whose code is the host's. Its state is its fields, so forks, snapshots and the hash cover it. A scenario
// may declare a component of the same name, with these fields and commands, as a stand-in for the command line.
struct Component {
    // Gets the fields in order. What it changes is written back.
    using Code = std::function<void(const Call&, std::span<Value> fields)>;
    struct Command {
        std::string name{};
        std::vector<Type> arguments{};
        Code run{};
    };

    std::string name{};
    std::vector<NamedValue> fields{};  // with their defaults
    std::vector<Command> commands{};
    Code update{};  // may be empty
};

// Makes a Component of a struct, whose default member values are the fields' defaults.
template <class State>
class Native {
public:
    using Code = std::function<void(State&, const Call&)>;

    explicit Native(std::string name) : type_{std::move(name)} {}

    // T is one of the types of a Value.
    template <class T>
    Native& field(std::string name, T State::* member) {
        type_.fields.push_back({std::move(name), State{}.*member});
        members_.push_back({[member](State& state, const Value& value) { state.*member = value.as<T>(); },
                            [member](const State& state) { return Value(state.*member); }});
        return *this;
    }
    Native& command(std::string name, std::vector<Type> arguments, Code code) {
        type_.commands.push_back({std::move(name), std::move(arguments)});
        commands_.push_back(std::move(code));
        return *this;
    }
    Native& update(Code code) {
        update_ = std::move(code);
        return *this;
    }

    operator Component() const {
        Component type = type_;
        for (std::size_t at = 0; at < commands_.size(); ++at) type.commands[at].run = reflected(commands_[at]);
        if (update_) type.update = reflected(update_);
        return type;
    }

private:
    struct Member {
        std::function<void(State&, const Value&)> set;
        std::function<Value(const State&)> get;
    };

    Component::Code reflected(const Code& code) const {
        return [code, members = members_](const Call& call, std::span<Value> fields) {
            State state{};
            for (std::size_t at = 0; at < members.size(); ++at) members[at].set(state, fields[at]);
            code(state, call);
            for (std::size_t at = 0; at < members.size(); ++at) fields[at] = members[at].get(state);
        };
    }

    Component type_;
    std::vector<Member> members_;
    std::vector<Code> commands_;
    Code update_;
};

// Loading checks each of these against what the scenario declares. A reaction or function that it does not declare is
// left unused, so one host can serve many scenarios.
struct Host {
    std::vector<Reaction> reactions{};
    std::vector<Function> functions{};
    std::vector<Component> components{};

    // Takes the types from the lambda: `host.function("ground", [](cbp::Vec at) { return at[0] / 2; })`.
    template <class Lambda>
    void function(std::string name, Lambda lambda) {
        add_typed(std::move(name), std::function(std::move(lambda)));
    }

private:
    template <class Result, class... Arguments>
    void add_typed(std::string name, std::function<Result(Arguments...)> code) {
        const auto run = [code = std::move(code)]<std::size_t... at>([[maybe_unused]] std::span<const Value> given,
                                                                     std::index_sequence<at...>) {
            return Value(code(given[at].template as<std::remove_cvref_t<Arguments>>()...));
        };
        functions.push_back(
            {std::move(name), {Value(std::remove_cvref_t<Arguments>{}).type()...}, [run](std::span<const Value> given) {
                 return run(given, std::index_sequence_for<Arguments...>{});
             }});
    }
};

}  // namespace cbp
