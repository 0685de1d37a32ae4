#include "explore/play/player.hpp"

#include <algorithm>

#include "sim/talk.hpp"

namespace cbp::explore {
namespace {

using program::TalkState;
using store::Handle;

constexpr Id only_world = 0;
// With no decision for this many busy ticks, a move ends all the same, so that a world that runs in circles is seen to.
constexpr unsigned longest_move = 256;
constexpr std::uint64_t ticks_a_heartbeat = 64;

bool can_speak(const store::State& state, Handle entity) {
    const program::SpeakerPart* part = state.exists(entity) ? sim::speaker_part(state, entity) : nullptr;
    if (part == nullptr) return false;
    const std::vector<program::Script>& scripts = state.program->shapes[store::table_of(entity)].scripts;
    return std::ranges::find(scripts, state.get(entity, part->dialogue), &program::Script::name) != scripts.end();
}

}  // namespace

Player::Player(const Game& game, const Relevance& relevance, std::uint64_t seed, const sim::Tuning& tuning)
    : game_(game),
      program_(game.program),
      relevance_(relevance),
      seed_(seed),
      simulation_(game.program, 1, tuning),
      context_(simulation_.context()),
      forks_(context_.state),
      idleness_(context_.state, relevance) {
    simulation_.set_conclusions(sim::Simulation::Conclusions::held);
}

void Player::begin() {
    const sim::Beginning beginning{only_world, seed_};
    simulation_.begin({&beginning, 1});
    forks_.forget_place();
    breach_.reset();
    has_won_ = false;
    judge();
}

std::string Player::save() {
    writer_.bytes.clear();
    writer_.number(has_won_ ? 1 : 0);
    forks_.save(writer_);
    return writer_.bytes;
}

void Player::load(std::string_view saved) {
    store::ByteReader in(saved);
    has_won_ = in.number() != 0;
    forks_.load(in);
    simulation_.adopt({&only_world, 1});
    context_.outcomes[only_world].fault.reset();
    context_.outcomes[only_world].failures.clear();
    breach_.reset();
    knows_moves_ = false;
}

const std::vector<Word>& Player::essence() {
    essence_.assign({has_won_ ? 1U : 0U, is_over() ? 1U : 0U});
    if (breach_)
        essence_ = {breach_->check, breach_->span.file, breach_->span.begin, breach_->span.end};
    else if (!is_over())
        append_essence(context_.state, relevance_, essence_);
    return essence_;
}

Id Player::id_of(const Move& move, Word key) {
    const auto [found, is_new] =
        ids_.try_emplace(key << 3 | static_cast<Word>(move.kind), static_cast<Id>(known_.size()));
    if (is_new) known_.push_back(move);
    return found->second;
}

const std::vector<Id>& Player::moves() {
    if (std::exchange(knows_moves_, true)) return moves_;
    moves_.clear();
    if (is_over()) return moves_;
    find_moves();
    if (moves_.empty()) moves_.push_back(pass);
    return moves_;
}

bool Player::can_play(Id move) { return std::ranges::count(moves(), move) != 0; }

// Nothing is decided while a line is being said, unless the game is paused.
void Player::find_moves() {
    const sim::Talker talker = sim::player_of(context_, only_world);
    const TalkState state = talker.part == nullptr ? TalkState::free : sim::Talk(context_, talker).state();
    const bool is_playing = context_.world_table().is_playing(only_world);
    if (is_playing && state != TalkState::free && state != TalkState::choosing_reply) return;

    // A change of scene or a pause comes before the talks of the next tick, and may take the other party away.
    const program::WorldColumns& columns = program_.world;
    const bool is_settled = is_playing && context_.number(only_world, columns.paused) == 0 &&
                            context_.state.world_small(only_world, columns.wanted_scene) == 0 &&
                            context_.state.world_small(only_world, columns.wanted_overlay) == 0;
    if (talker.part != nullptr && is_settled) {
        if (state == TalkState::free && game_.talks) add_talks();
        if (state == TalkState::choosing_reply && game_.chooses) add_choices(talker);
    }
    for (const Game::Action& action : game_.actions) {
        const std::vector<Id>& holds = program_.input[action.step].holds;
        const bool is_down = !holds.empty() && context_.number(only_world, program_.keys[holds.front()].held) != 0 &&
                             context_.number(only_world, program_.keys[holds.front()].release_at) == 0;
        moves_.push_back(
            id_of({.kind = is_down ? Move::Kind::release : Move::Kind::act, .action = &action}, action.step));
    }
}

void Player::add_talks() {
    const Handle self = sim::player_of(context_, only_world).entity;
    for (const Handle entity : context_.state.worlds[only_world].roster) {
        if (entity == self || !can_speak(context_.state, entity)) continue;
        const store::EntityName name = context_.state.identity(entity).name;
        moves_.push_back(id_of({.kind = Move::Kind::talk, .speaker = name}, Word{name.maker} << 32 | name.index));
    }
}

void Player::add_choices(sim::Talker talker) {
    for (const auto [reply, enabled] : sim::Talk(context_, talker).offered()) {
        if (enabled)
            moves_.push_back(
                id_of({.kind = Move::Kind::choose, .reply = reply}, reinterpret_cast<std::uintptr_t>(reply)));
    }
}

bool Player::is_talking() {
    const sim::Talker talker = is_over() ? sim::Talker{} : sim::player_of(context_, only_world);
    return talker.part != nullptr && sim::Talk(context_, talker).state() != TalkState::free;
}

store::EntityName Player::partner() {
    return context_.state.identity(sim::Talk(context_, sim::player_of(context_, only_world)).partner()).name;
}

std::string Player::word_for(const program::Beat::Reply& reply) {
    const auto offered = sim::Talk(context_, sim::player_of(context_, only_world)).offered();
    const auto namesake = std::ranges::find_if(offered, [&](const auto& one) { return one.reply->id == reply.id; });
    if (namesake->reply == &reply) return program_.texts[reply.id];
    return std::to_string(std::ranges::find(offered, &reply, &sim::Talk::Offered::reply) - offered.begin() + 1);
}

// Sets things up for step 2 of the next tick. Gives the least number of ticks that the move takes.
double Player::make(const Move& move) {
    const program::WorldColumns& columns = program_.world;
    if (move.kind == Move::Kind::talk) {
        const auto is_named = [&](Handle entity) {
            const store::EntityName name = context_.state.identity(entity).name;
            return name.maker == move.speaker.maker && name.index == move.speaker.index &&
                   context_.state.exists(entity);
        };
        sim::ask_to_talk(context_, only_world,
                         *std::ranges::find_if(context_.state.worlds[only_world].roster, is_named));
    } else if (move.kind == Move::Kind::choose) {
        ++choices_played_;
        const auto offered = sim::Talk(context_, sim::player_of(context_, only_world)).offered();
        const auto place = std::ranges::find(offered, move.reply, &sim::Talk::Offered::reply) - offered.begin();
        context_.set(only_world, columns.input_choice, static_cast<double>(place + 1));
    } else if (move.action != nullptr && move.action->move->kind == model::Explore::Move::Kind::wait) {
        const Word* times = context_.ask(program_.input[move.action->step].schedule, only_world, only_world);
        return times == nullptr ? 1 : std::max(1.0, program::to_number(times[1]));
    } else if (move.action != nullptr) {
        context_.set(only_world, columns.input_step,
                     move.kind == Move::Kind::release ? move.action->release_step : move.action->step);
        context_.set(only_world, columns.input_due, 1);
        context_.set(only_world, columns.input_deadline, static_cast<double>(limits::ticks));
    }
    return 1;
}

void Player::play(Id id) {
    ++moves_played_;
    const Move move = known_[id];
    const auto last_tick = static_cast<double>(program_.duration - 1);
    const double soonest = std::min(context_.tick(only_world) + make(move), last_tick);
    idleness_.start(move.action != nullptr || (id != pass && relevance_.talks_interfere));
    for (unsigned busy = 0;;) {
        step();
        if (is_over()) return;
        const double now = context_.tick(only_world);
        if (now >= soonest && (moves().front() != pass || ++busy == longest_move)) return;
        if (!idleness_.was_idle()) continue;
        const double idle = idleness_.ticks_ahead();
        // What is due only after the longest possible run never comes.
        if (now >= soonest && now + idle >= last_tick) return;
        let_pass(now < soonest ? std::min(idle, soonest - now - 1) : idle);
        if (is_over()) return;
    }
}

void Player::let_pass(double ticks) {
    if (skips) return idleness_.skip(ticks);
    for (auto left = static_cast<std::uint64_t>(ticks); left > 0 && !is_over(); --left) step();
    idleness_.start(false);
}

void Player::step() {
    if (++ticks_played_ % ticks_a_heartbeat == 0 && heartbeat) heartbeat();
    if (simulation_.is_live(only_world)) simulation_.step();
    judge();
}

// The end of every tick.
void Player::judge() {
    knows_moves_ = false;
    const program::WorldColumns& columns = program_.world;
    context_.set(only_world, columns.input_step, static_cast<double>(program_.input.size()));
    context_.set(only_world, columns.input_due, 0);
    context_.set(only_world, columns.input_deadline, 0);

    // A goal that cannot be read yet, as of an entity in a later scene, does not hold.
    if (game_.goal != no_id && !has_won_ && simulation_.is_live(only_world)) {
        vm::Effects& effects = context_.workers.effects();
        context_.workers.run(game_.goal, std::span(&only_world, 1));
        has_won_ = effects.faults == 0 && !effects.empty();
        effects.clear();
    }

    const sim::Outcome& outcome = context_.outcomes[only_world];
    if (!outcome.failures.empty())
        breach_ = {program_.checks[outcome.failures.front().check].span, outcome.failures.front().check};
    // What fails from here on was only never put to the test, but a scene's `exit` can still have an error.
    if (!context_.ending.empty()) simulation_.conclude();
    if (outcome.fault && !breach_) breach_ = {outcome.fault->span};
}

}  // namespace cbp::explore
