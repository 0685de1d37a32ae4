// One run of a scenario, driven from outside. Left alone, it gives the same trace and hash as `cbp-sim run`.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cbp/scenario.hpp"

namespace cbp {

namespace api {
class Session;
// For the layers of cbp-sim itself.
Session& session_of(const Simulation& simulation);
}  // namespace api

struct SimulationOptions {
    static constexpr unsigned largest_batch = 16384;

    std::optional<std::uint64_t> seed{};  // by default the scenario's
    bool script = true;                   // plays the scenario's own `input` too
    bool record = false;                  // keeps the inputs, for replay_scenario()
    unsigned threads = 1;                 // never changes a result; a scenario with host functions uses one
    // The oldest events are dropped beyond this many, or beyond 256 bytes for each.
    std::size_t retained_events = 100'000;
    // Passing either of these stops the run with a fault.
    std::size_t most_entities = 5'000'000;
    std::optional<std::chrono::milliseconds> longest_tick{};  // also of one expression or statement, which only fails

    // Gets each event as it happens, and must not use the simulation. What it throws ends the run, and comes out of
    // the call that was playing.
    std::function<void(const EventView&)> listener{};
    std::optional<Question> question{};  // for explanation()
    // If not, an ended run stays as its last tick left it, and can be saved, until finish().
    bool finishes = true;
    // These never change a result either.
    unsigned batch = 0;  // entities that run together; 0 leaves it to the engine
    std::string simd{};  // by default the fastest
};

// The names that SimulationOptions::simd takes on this CPU, the fastest first.
CBP_PUBLIC std::vector<std::string> simd_targets();
// The cores that this process may use.
CBP_PUBLIC unsigned available_threads();

struct Until {
    std::uint64_t ticks = 1;                            // at most
    std::string condition{};                            // read after each tick
    std::optional<std::chrono::milliseconds> budget{};  // no tick begins after it
};
enum class Stop { ticks, condition, budget, over };

enum class Status { running, ended, faulted };

struct Failure {
    Problem problem;
    bool invariant = false;  // an `always` or a `never`; the others describe one scripted run
    bool left_plan = false;  // its Yarn test plan, so whatever else went wrong only follows from that
};

struct Metric {
    std::string name;
    std::optional<Value> value;  // an entity is given by its name
};

struct ActiveStates {
    std::string machine;
    std::vector<std::string> states;  // parents first
};

// The talk of the first DialogueController that takes keys.
struct Dialogue {
    struct Reply {
        std::string id;
        std::string text;  // its first line, as it reads before the reply's `do` has run
        bool enabled = true;
        bool selected = false;
    };

    Entity listener, speaker;
    std::string state, node;
    std::vector<Reply> replies;  // while it is CHOOSING_REPLY
};

struct Drawing {
    Entity entity;
    std::string mesh, material;
    std::array<double, 16> matrix{};  // projection * view * model, column by column
    bool on_screen = false;
};

// One number of all the entities that are stored together, in place. It lasts until the next step or restore. Some
// rows may hold no entity: ask entity_at().
struct Column {
    std::span<const double> values;
    std::uint32_t table = 0;
    std::uint32_t field = 0;
};

// One thread at a time may use it, even to read. Different simulations, forks included, need no locks between them.
class CBP_PUBLIC Simulation {
public:
    // Plays tick 0.
    explicit Simulation(const Scenario& scenario, const SimulationOptions& options = {});
    // Goes on from save(), with its seed, and plays nothing. If it cannot, the Error's message is the reason.
    static Simulation resume(const Scenario& scenario, std::string_view saved, const SimulationOptions& options = {});
    Simulation(Simulation&&) noexcept;
    Simulation& operator=(Simulation&&) noexcept;
    ~Simulation();

    // ---- Time. A fault in the scenario throws nothing: it ends the run, and fault() has it.

    Stop step(std::uint64_t ticks = 1) { return step(Until{ticks}); }
    // Throws if the condition is wrong. If it cannot be read after a tick, that is thrown and the ticks stay played.
    Stop step(const Until& until);
    // Plays what is left. Then `finally` and the metrics are read, and the scene exits, unless that has been done.
    void finish();

    Scenario scenario() const;
    Status status() const;
    std::uint64_t tick() const;
    std::uint64_t seed() const;
    bool paused() const;        // by the scenario's `pause`
    std::string scene() const;  // the topmost, or empty
    std::optional<Problem> fault() const;
    std::vector<Failure> failures() const;  // of expectations, and last of a test plan; goldens are not read
    std::vector<Metric> metrics() const;    // once it has finished
    // How often each of Scenario::coverage_points() has been reached, since it began or was forked or restored.
    std::vector<std::uint64_t> coverage() const;
    // Throws, with the reason, if the question's tick has not been played or had no such entity.
    const Explanation& explanation() const;

    // ---- Events

    // Those still retained whose id is greater.
    std::vector<Event> events(std::uint64_t after = 0, std::size_t most = SIZE_MAX) const;
    std::uint64_t last_event() const;

    // ---- Input. It is checked now, and acts in order in step 2 of the next tick, after the scenario's own script.

    void press(std::string_view key);
    void hold(std::string_view key, std::uint64_t ticks = 0);  // 0: until it is released
    void release(std::string_view key);
    // A tick takes one of these two, after its other input.
    void talk(Entity speaker);
    void choose(std::string_view reply);  // an id, or a place on offer from 1
    void send(Entity target, std::string_view command, const std::vector<Value>& arguments = {});
    // A statement of the language, run by the world or by an entity.
    void perform(std::string_view statement, Entity as = {});
    // These two take effect in step 7, as the statements do.
    void add(Entity entity, std::string_view component, const std::vector<NamedValue>& fields = {});
    void remove(Entity entity, std::string_view component);

    std::size_t waiting_inputs() const;
    // Withdraws all but the first so many.
    void keep_inputs(std::size_t count);
    // The inputs that turned out to be impossible in the last step(), and so did nothing at all.
    const std::vector<Problem>& refusals() const;

    // ---- Entities and fields. A field is a var, `Health.hp`, `position`, `position.x` or `bag[potion]`.

    // The living, in creation order: all of them, or those of a prefab or tag.
    std::vector<Entity> entities(std::string_view kind = {}) const;
    Entity entity(std::string_view name) const;
    bool exists(Entity entity) const;
    std::string name(Entity entity) const;
    std::string prefab(Entity entity) const;  // may be empty
    std::vector<std::string> components(Entity entity) const;
    std::vector<ActiveStates> states(Entity entity) const;
    std::vector<NamedValue> fields(Entity entity) const;
    bool has_field(Entity entity, std::string_view field) const;
    Value get(Entity entity, std::string_view field) const;
    // At once, and all or none.
    void set(Entity entity, const std::vector<NamedValue>& fields);
    void set(Entity entity, std::string_view field, const Value& value) { set(entity, {{std::string(field), value}}); }

    std::vector<NamedValue> world() const;
    std::vector<ActiveStates> scene_states() const;
    Value get_world(std::string_view variable) const;
    void set_world(const std::vector<NamedValue>& variables);

    // Of a number, a bool or a part of a vec, for the entities of a kind (or all) that can have it.
    std::vector<Column> columns(std::string_view kind, std::string_view field) const;
    Entity entity_at(const Column& column, std::size_t row) const;

    // It may not draw random numbers, and changes nothing.
    Value evaluate(std::string_view expression, Entity as = {}) const;
    // Compiles it without reading it.
    Type type_of(std::string_view expression) const;
    std::optional<Dialogue> dialogue() const;  // nothing while no talk is under way
    std::vector<Drawing> draw_list() const;

    // ---- Snapshots

    // Has the waiting inputs and the recording too, but none of the past events, nor the listener or the question.
    Simulation fork() const;
    // Goes back to where a fork, or any simulation of the same Scenario, stands. Its own events are kept.
    void restore(const Simulation& other);
    // Bytes for any machine. The run must not have finished or faulted, and no input may be waiting.
    std::string save() const;
    void restore(std::string_view saved);
    std::uint64_t hash() const;

    // The text of a scenario that plays the inputs so far to the same trace. It belongs beside the original, if that
    // names other files. Throws a conflict that says why, if no scenario can do that.
    std::string replay_scenario() const;

private:
    friend api::Session& api::session_of(const Simulation& simulation);
    explicit Simulation(std::unique_ptr<api::Session> session);

    std::unique_ptr<api::Session> session_;
};

}  // namespace cbp
