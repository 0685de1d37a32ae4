#include "model/keys.hpp"

#include <algorithm>
#include <array>

#include "syntax/encoding.hpp"

namespace cbp::model::keys {
namespace {

constexpr bool required = true;

bool is_percentile(std::string_view name) {
    return (name.size() == 2 || name.size() == 3) && name[0] == 'p' && name[1] != '0' &&
           std::ranges::all_of(name.substr(1), syntax::is_digit);
}

}  // namespace

const Key* Section::find(std::string_view name) const {
    const auto* found = std::ranges::find(keys, is_percentile(name) ? percentile : name, &Key::name);
    if (found != keys.end()) return found;
    return base != nullptr ? base->find(name) : nullptr;
}

// clang-format off
const Section settings{"settings", "a scenario", {
    {"name", "scalar", "What the scenario is called. Default: the name of its file."},
    {"description", "scalar", "What it is for."},
    {"rate", "value", "Ticks a second. Default: 60."},
    {"seed", "value", "Seeds every random stream. Default: 0."},
    {"duration", "value", "How long a run lasts at most. Default: 1min."},
    {"until", "value", "A condition that ends the run sooner."},
    {"params", "{value|param}", "Constants that --set, tests, sweeps and the tuner override."},
    {"world", "{variable}", "Global variables, read as world.name."},
    {"commands", "{{scalar}}", "The arguments of commands, each with its type."},
    {"tables", "{[scalar]|{{value}}}", "Types whose values are constant rows: a list of names, or rows of cells."},
    {"define", "{value}", "Named expressions, as name or name(argument type, ...)."},
    {"actions", "{block}", "Named blocks for 'run', as name or name(argument type, ...)."},
    {"host", "{value|block}", "Expressions and blocks that an embedding program may replace."},
    {"grids", "{grid}", "Constant maps of cells, for walls, sight and paths."},
    {"components", "{component}", "The scenario's own types of component."},
    {"machines", "{machine}", "State machines."},
    {"dialogues", "{dialogue|yarn_dialogue}", "Dialogue graphs, and Yarn scripts."},
    {"prefabs", "{blueprint}", "What entities are made from."},
    {"entities", "{entity}", "The entities made at tick 0, which outlive scenes."},
    {"scenes", "{scene}", "Scenes; the first one starts."},
    {"input", "[step]", "The input script, run in order from tick 1."},
    {"expect", "[expectation]", "What must be true of a run."},
    {"metrics", "{value|metric}", "Values to report when the run ends."},
    {"watch", "[scalar]", "Expressions traced at tick 0 and when they change."},
    {"goals", "[goal]", "What 'tune' aims at and 'sweep' judges, over many seeds."},
    {"explore", "explore", "What 'explore' may do, and what must stay possible."},
}};

const Section scenario{"scenario", "a scenario", {
    {"include", "[scalar]", "Files, relative to this one, whose definitions come first."},
    {"replay", "flag", "Whether to drop the included files' input, tests, and expectations but always and never."},
    {"tests", "{test}", "Variants that each run afresh. Their expect and params add; other keys replace."},
}, &settings};

const Section test{"test", "a test", {
    {"seeds", "[scalar]", "The seeds to run under: a number, a range such as 1..20, or a list."},
}, &settings};

const Section param{"param", "a param", {
    {"default", "value", "Its value unless it is overridden."},
    {"min", "value", "The least that the tuner tries."},
    {"max", "value", "The most that the tuner tries."},
    {"step", "value", "The spacing of the values that the tuner tries."},
    {"choices", "[value]", "The values that the tuner tries."},
    {"vary", "[value]", "A population: under sweep and tune, the seed picks one of these."},
}};

const Section words{"words", "a text", {
    {"text", "scalar", "Any words; {holes} are expressions.", required},
}};

const Section per{"per", "a 'per' variable", {
    {"per", "scalar", "The table for each of whose rows there is a value."},
    {"value", "value", "The value for rows that are not named."},
}};

const Section branch{"branch", "an 'if'", {
    {"if", "value", "The condition.", required},
    {"then", "block", "Runs if it holds.", required},
    {"else", "block", "Runs if it does not."},
}};

const Section match{"match", "a 'match'", {
    {"match", "value", "A table's row, or a number.", required},
    {"cases", "{block}", "A block for each row or number.", required},
    {"else", "block", "Runs if no case matches."},
}};

const Section repeat{"repeat", "a 'repeat'", {
    {"repeat", "value", "How many times; read once.", required},
    {"do", "block", "What to repeat; i counts from 0.", required},
}};

const Section component{"component", "a component", {
    {"fields", "{variable}", "Its data, with initial values."},
    {"commands", "{component_command}", "What can be pushed to it."},
    {"update", "block", "Runs every played tick, after its commands."},
}};

const Section component_command{"component_command", "a component's command", {
    {"args", "{scalar}", "Its arguments, each with its type."},
    {"do", "block", "What it does."},
}};

const Section attachment{"attachment", "a component", {
    {"id", "scalar", "Tells it from the entity's other components of its type."},
}};

const Section collider{"collider", "a Collider", {
    {"with", "[scalar]", "The prefabs and tags that it notices. Default: any."},
    {"touch", "scalar", "The command sent when contact begins. Default: Touch."},
    {"leave", "scalar", "The command sent when contact ends. Default: Leave."},
}, &attachment};

const Section animation{"animation", "an Animation", {
    {"clips", "{value}", "The length of each clip, after which AnimationEnd is sent."},
}, &attachment};

const Section controller{"controller", "a Controller", {
    {"press", "{scalar}", "The command that each key sends when it goes down."},
    {"hold", "{scalar}", "The command that each key sends on every tick that it is down."},
    {"release", "{scalar}", "The command that each key sends when it comes up."},
}, &attachment};

const Section blueprint{"blueprint", "a prefab", {
    {"extends", "scalar", "The prefab that this one builds on."},
    {"tags", "[scalar]", "Kinds by which selectors find it."},
    {"at", "value", "Short for Transform.position."},
    {"vars", "{variable}", "Its own variables, with initial values."},
    {"components", "attachments", "Its components, with the fields that differ from their type's."},
    {"machines", "[scalar]", "The state machines that it runs, in order."},
    {"init", "block", "Runs once, when it is made."},
    {"reactions", "[reaction]", "What it does about commands."},
}};

const Section entity{"entity", "an entity", {
    {"prefab", "scalar", "The prefab that it is made from."},
    {"count", "value", "Makes this many, named name#1, name#2 and so on."},
}, &blueprint};

const Section reaction{"reaction", "a reaction", {
    {"on", "[scalar]", "The commands that it reacts to.", required},
    {"when", "value", "A condition, read before any reaction to the command runs."},
    {"push", "[scalar]", "Commands for its components, such as Movement.stop."},
    {"do", "block", "What it does."},
}};

const Section scene{"scene", "a scene", {
    {"vars", "{variable}", "Its own variables."},
    {"entities", "{entity}", "Made before init, destroyed after exit."},
    {"machines", "[scalar]", "Its sub-states: machines with no 'on'."},
    {"init", "block", "Runs when it starts."},
    {"update", "block", "Runs every played tick."},
    {"render", "block", "Runs every tick; may only read and log."},
    {"exit", "block", "Runs when it ends."},
    {"keys", "{block}", "What each key does when pressed, even while paused."},
}};

const Section grid{"grid", "a grid", {
    {"rows", "[scalar]", "The cells, one character each and one line a row.", required},
    {"solid", "scalar", "The characters that block the way. Default: #."},
    {"wrap", "[axis]", "The axes along which it wraps around."},
    {"place", "{scalar}", "For a character, the prefab to make at each such cell."},
}};

const Section machine{"machine", "a machine", {
    {"description", "scalar", "What it is for."},
    {"states", "{state}", "Its states.", required},
    {"initial", "[scalar]", "Where it starts. Default: the first state."},
    {"parallel", "flag", "Whether all its states are active at once."},
}};

const Section state{"state", "a state", {
    {"states", "{state}", "Its children."},
    {"initial", "[scalar]", "Where it starts (default: its first child); of a history state, its default."},
    {"parallel", "flag", "Whether all its children are active at once."},
    {"history", "depth", "Makes this a history state of its parent."},
    {"enter", "block", "Runs when it is entered."},
    {"update", "block", "Runs every played tick while it is active."},
    {"exit", "block", "Runs when it is left."},
    {"transitions", "[transition]", "Tried in order, after those of inner states."},
    {"interrupts", "[transition]", "Tried before any state's transitions, outermost first."},
}};

const Section transition{"transition", "a transition", {
    {"on", "[scalar]", "The commands that trigger it. Without any, it is tried once a tick."},
    {"after", "value", "How long the state must have been active."},
    {"when", "value", "A condition."},
    {"do", "block", "Runs between the exits and the entries."},
    {"to", "[scalar]", "A state, several of parallel regions, or 'previous'."},
}};

const Section dialogue{"dialogue", "a dialogue", {
    {"start", "[scalar|edge]", "A node, or edges of which the first that holds is taken. Default: the first node."},
    {"nodes", "{node}", "Its nodes.", required},
}};

const Section yarn_dialogue{"yarn_dialogue", "a Yarn dialogue", {
    {"yarn", "[scalar]", "Yarn files, folders of them, or a .yarnproject.", required},
    {"start", "[scalar|edge]", "A node, or edges. Default: the node with the Speaker's name, else Start, else the first."},
    {"saliency", "scalar", "How one of a line group or node group is picked. Default: best_least_recently_seen."},
}};

const Section node{"node", "a node", {
    {"do", "block", "Runs as the node begins."},
    {"say", "[scalar|line]", "What the speaker says."},
    {"replies", "[reply]", "What the listener may answer."},
    {"next", "[scalar|edge]", "Where to go if no reply is on offer: a node, 'end', or edges."},
}};

const Section reply{"reply", "a reply", {
    {"id", "scalar", "Its name in traces and in 'choose'. Default: its number."},
    {"each", "scalar", "A selector over a table: one reply for each row, which is 'it'."},
    {"when", "value", "Whether it is offered."},
    {"enabled", "value", "Whether it can be chosen; if not, it is still shown."},
    {"once", "flag|everywhere", "Offered until chosen: true for each speaker, world for all together."},
    {"say", "[scalar|line]", "What the listener says."},
    {"do", "block", "Runs when it is chosen."},
    {"to", "[scalar|edge]", "A node, 'end', or edges. Default: end."},
}};

const Section line{"line", "a spoken line", {
    {"for", "value", "How long it lasts. Default: 2s."},
    {"by", "party", "Who says it."},
}, &words};

const Section edge{"edge", "an edge", {
    {"when", "value", "A condition."},
    {"to", "scalar", "A node, or 'end'.", required},
}};

const Section step{"step", "an input step", {
    {"at", "value", "Waits for this time."},
    {"wait", "value", "Waits this long after the step before."},
    {"when", "value", "Waits for this condition."},
    {"by", "value", "Fails the run if the step has not run by this time."},
    {"check", "value", "A condition that must hold when the step runs."},
    {"press", "[scalar]", "Keys that go down for one tick."},
    {"hold", "[scalar]", "Keys that go down and stay down."},
    {"for", "value", "How long they are held. Default: until released."},
    {"release", "[scalar]", "Keys that come up."},
    {"do", "block", "Statements, which may read and assign anything."},
    {"as", "scalar", "The entity that runs 'do', which may then add, remove and push."},
    {"talk", "value", "The speaker to start talking to."},
    {"choose", "[scalar]", "Replies to choose in turn, by id or by place on offer from 1."},
}};

const Section expectation{"expectation", "an expectation", {
    {"always", "value", "Holds on every tick."},
    {"never", "value", "Holds on no tick."},
    {"finally", "value", "Holds when the run ends."},
    {"eventually", "value", "Holds on some tick."},
    {"by", "value", "With eventually: the deadline."},
    {"at", "value", "The time at which 'check' must hold."},
    {"check", "value", "With at: the condition."},
    {"whenever", "value", "Each time this turns true, 'then' must follow."},
    {"then", "value", "With whenever: what must follow."},
    {"within", "value", "With whenever: how soon."},
    {"in", "scalar", "Narrows a condition to the ticks of one scene."},
    {"sequence", "[scalar]", "Patterns that trace lines match in order, gaps allowed."},
    {"event", "scalar", "A pattern that some trace line matches; * is any run of characters."},
    {"count", "value", "With event: exactly how many lines match."},
    {"min", "value", "With event: at least how many."},
    {"max", "value", "With event: at most how many."},
    {"trace", "scalar", "A file, relative to this one, that the trace equals."},
    {"only", "[scalar]", "With trace: patterns for the lines to compare."},
}};

const Section metric{"metric", "a metric", {
    {"first", "value", "The time at which this first held."},
    {"highest", "value", "The most that this ever was."},
    {"lowest", "value", "The least that this ever was."},
    {"time", "value", "How long this held in all."},
    {"events", "scalar", "How many trace lines match this pattern."},
}};

const Section goal{"goal", "a goal", {
    {"mean", "scalar", "The metric whose mean is judged."},
    {"median", "scalar", "The metric whose median is judged."},
    {"stddev", "scalar", "The metric whose standard deviation is judged."},
    {"sum", "scalar", "The metric whose sum is judged."},
    {percentile, "scalar", "The metric of which this percentile (p1 to p99) is judged."},
    {"where", "scalar", "Counts only the runs in which this metric is true."},
    {"is", "value", "The target."},
    {"within", "value", "How far from the target is good enough."},
    {"min", "value", "The least that is good enough."},
    {"max", "value", "The most that is good enough."},
    {"minimize", "scalar", "true, or a metric whose mean should be as low as it can be."},
    {"maximize", "scalar", "true, or a metric whose mean should be as high as it can be."},
}};

const Section explore{"explore", "'explore'", {
    {"moves", "[dialogue_move|move]", "What may be done in place of the input script."},
    {"goal", "value", "A condition that must stay reachable."},
}};

const Section move{"move", "a move", {
    {"press", "scalar", "A key to press."},
    {"hold", "scalar", "A key to hold."},
    {"do", "block", "Statements to run."},
    {"wait", "value", "A time to let pass."},
}};
// clang-format on

std::span<const Section* const> all() {
    static constexpr std::array sections{&scenario,      &test,        &param,  &words,      &per,
                                         &branch,        &match,       &repeat, &component,  &component_command,
                                         &attachment,    &blueprint,   &entity, &reaction,   &scene,
                                         &grid,          &machine,     &state,  &transition, &dialogue,
                                         &yarn_dialogue, &node,        &reply,  &line,       &edge,
                                         &step,          &expectation, &metric, &goal,       &explore,
                                         &move};
    return sections;
}

}  // namespace cbp::model::keys
