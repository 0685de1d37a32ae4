// workloads/town.yaml by hand: an EnTT owning group, a switch for the routine and one for the talk, and a uniform grid
// for each trade. Nobody reads the lines, so it only times them.
#include <algorithm>
#include <array>
#include <entt/entity/registry.hpp>
#include <numeric>
#include <vector>

#include "common.hpp"
#include "grid.hpp"

namespace {

constexpr double pace = 2;
constexpr int reach = 25;

// Searches are rare, so the grids are rebuilt once a second, and a search allows for a second's walk.
constexpr int index_period = 60;
constexpr double drift = pace * index_period * dt;
using TradeGrid = Grid<entt::entity, reach>;

using Item = std::uint8_t;
constexpr Item bread = 0, item_count = 6;
constexpr std::array<int, item_count> prices{2, 3, 4, 3, 8, 12};
constexpr std::array<int, item_count> appetites{5, 4, 4, 3, 2, 1};

Item pick_by_appetite(Rng& rng) {
    const double draw = rng.random(0, std::accumulate(appetites.begin(), appetites.end(), 0));
    Item item = 0;
    for (int sum = appetites[0]; sum <= draw; sum += appetites[item]) ++item;
    return item;
}

enum class State : std::uint8_t { work, plan, visit, talk, go_home };
enum class Node : std::uint8_t { greeting, bargain, sale, refusal, news, weather, end };

struct Body {
    Vec position, velocity;
};

// What is looked at on every tick. Each deadline is the tick from which an `after` holds.
struct Routine {
    State state = State::work;
    bool talking = false;
    int deadline = 0, next_product = 0, next_need = 0;
    entt::entity seller = entt::null;
    Vec home;
};

struct Villager {
    Rng rng;
    Item trade = pick_by_appetite(rng);
    int coins = 10 + static_cast<int>(rng.random(0, 31));
    bool heard_news = rng.chance(0.05);
    std::array<int, item_count> bag{1, 1, 1, 1, 1, 1};
    int mood = 0;
    Item wanted = bread;
    int bought = 0;
};

// Nothing is destroyed here, so entity ids compare in creation order.
struct Talk {
    entt::entity listener, speaker;
    int deadline;
    Node node = Node::greeting;
    bool paused = true;  // `node` has yet to begin
};

class Town {
public:
    Town(std::uint64_t seed, std::uint64_t size) {
        const double field = std::sqrt(static_cast<double>(size)) * 5;
        grids_.assign(item_count, TradeGrid{field});
        for (std::uint64_t index = 1; index <= size; ++index) {
            Rng rng{seed, "villager", index};
            Body body{random_on_ground(rng, 0, field), {}};
            Routine routine{.home = body.position};
            Villager villager{rng};
            start_work(routine, body, villager);
            routine.next_need = ticks(villager.rng.random(4, 12));
            const auto entity = creation_order_.emplace_back(registry_.create());
            registry_.emplace<Routine>(entity, routine);
            registry_.emplace<Body>(entity, body);
            registry_.emplace<Villager>(entity, villager);
        }
    }

    // Inlined into main(), parts of this would be compiled as cold code.
    [[gnu::flatten, gnu::noinline]] void play_tick() {
        if (tick_++ % index_period == 0) index();
        for (const auto entity : parted_) ++people_.get<Villager>(entity).mood;
        parted_.clear();
        people_.each([&](entt::entity self, Routine& routine, Body& body, Villager& villager) {
            follow_routine(self, routine, body, villager);
            if (tick_ >= routine.next_need) consume(self, routine, villager);
        });
        for (const auto& [entity, item, amount] : stock_changes_) people_.get<Villager>(entity).bag[item] += amount;
        stock_changes_.clear();
        people_.each([](const Routine&, Body& body, const Villager&) { body.position += body.velocity * dt; });
        update_talks();
    }

    void report(const Run& run) const {
        double heard_news = 0, mood = 0, loaves = 0, richest = 0, x_sum = 0;
        for (const auto entity : creation_order_) {
            const auto [body, villager] = people_.get<Body, Villager>(entity);
            heard_news += villager.heard_news;
            mood += villager.mood;
            loaves += villager.bag[bread];
            richest = std::max<double>(richest, villager.coins);
            x_sum += body.position.x;
        }
        run.report({{"sales", sales_},
                    {"refusals", refusals_},
                    {"heard_news", heard_news},
                    {"mood", mood},
                    {"bread", loaves},
                    {"richest", richest},
                    {"x_sum", x_sum}});
    }

private:
    // Others see a bag as it was when the step began, so changes to it wait for the step's end.
    struct StockChange {
        entt::entity owner;
        Item item;
        int amount;
    };

    void index() {
        people_.each([&](entt::entity self, const Routine&, const Body& body, const Villager& villager) {
            grids_[villager.trade].add(self, body.position);
        });
        for (auto& grid : grids_) grid.rebuild();
    }

    entt::entity nearest_seller(Vec from, Item item) const {
        entt::entity best = entt::null;  // compares above every real id
        double best_distance = reach * reach;
        grids_[item].each_around(from, reach + drift, [&](entt::entity other, const Vec&) {
            const auto [body, villager] = people_.get<Body, Villager>(other);
            const double distance = length_squared(body.position - from);
            if ((distance < best_distance || (distance == best_distance && other < best)) && villager.bag[item] > 0) {
                best = other;
                best_distance = distance;
            }
        });
        return best;
    }

    void start_work(Routine& routine, Body& body, Villager& villager) const {
        routine.state = State::work;
        body.velocity = {};
        routine.next_product = tick_ + ticks(3);
        routine.deadline = tick_ + ticks(villager.rng.random(5, 15));
    }

    void plan(Routine& routine, const Body& body, Villager& villager) const {
        routine.state = State::plan;
        villager.wanted = villager.trade == 0 ? 1 : 0;
        for (Item item = 0; item < item_count; ++item) {
            if (item != villager.trade && villager.bag[item] < villager.bag[villager.wanted]) villager.wanted = item;
        }
        routine.seller = nearest_seller(body.position, villager.wanted);
    }

    static void go_home(Routine& routine, Body& body) {
        routine.state = State::go_home;
        body.velocity = normalize(routine.home - body.position) * pace;
    }

    void follow_routine(entt::entity self, Routine& routine, Body& body, Villager& villager) {
        switch (routine.state) {
        case State::work:
            if (tick_ >= routine.next_product) {
                stock_changes_.push_back({self, villager.trade, 1});
                routine.next_product = tick_ + ticks(3);
            }
            if (tick_ >= routine.deadline) plan(routine, body, villager);
            break;
        case State::plan:
            if (routine.seller == entt::null || villager.bag[villager.wanted] >= 2)
                return start_work(routine, body, villager);
            routine.state = State::visit;
            routine.deadline = tick_ + ticks(15);
            break;
        case State::visit: {
            const Vec offset = people_.get<Body>(routine.seller).position - body.position;
            body.velocity = normalize(offset) * pace;
            if (length(offset) < 1.5) {
                routine.state = State::talk;
                routine.talking = true;
                body.velocity = {};
                talks_.push_back({self, routine.seller, tick_});
            } else if (tick_ >= routine.deadline) {
                go_home(routine, body);
            }
            break;
        }
        case State::talk:
            if (!routine.talking) go_home(routine, body);
            break;
        case State::go_home:
            if (length(routine.home - body.position) < 0.5) start_work(routine, body, villager);
            break;
        }
    }

    void consume(entt::entity self, Routine& routine, Villager& villager) {
        const Item item = pick_by_appetite(villager.rng);
        const bool just_made = item == villager.trade && !stock_changes_.empty() && stock_changes_.back().owner == self;
        if (villager.bag[item] > 0 || just_made)
            stock_changes_.push_back({self, item, -1});
        else
            --villager.mood;
        routine.next_need = tick_ + ticks(villager.rng.random(4, 12));
    }

    void update_talks() {
        const auto due = std::ranges::partition(talks_, [&](const Talk& talk) { return tick_ < talk.deadline; });
        std::ranges::sort(due, {}, &Talk::listener);
        for (Talk& talk : due) {
            Villager& speaker = people_.get<Villager>(talk.speaker);
            Villager& listener = people_.get<Villager>(talk.listener);
            if (!talk.paused) talk.node = next_node(talk.node, speaker, listener);
            talk.deadline = tick_ + (talk.paused ? begin_node(talk.node, speaker, listener) : ticks(0.5));
            talk.paused = !talk.paused;
            if (talk.node != Node::end) continue;
            people_.get<Routine>(talk.listener).talking = false;
            parted_.insert(parted_.end(), {talk.listener, talk.speaker});
        }
        talks_.erase(std::ranges::remove(due, Node::end, &Talk::node).begin(), talks_.end());
    }

    // Returns how many ticks its lines last.
    int begin_node(Node node, Villager& speaker, Villager& listener) {
        switch (node) {
        case Node::greeting: return ticks(1) + ticks(1.5);
        case Node::bargain: {
            const Item item = listener.wanted;
            const int amount = listener.bought = std::min({speaker.bag[item], 3, listener.coins / prices[item]});
            speaker.bag[item] -= amount;
            listener.bag[item] += amount;
            speaker.coins += amount * prices[item];
            listener.coins -= amount * prices[item];
            return ticks(1);
        }
        case Node::sale: sales_ += 1; return ticks(2);
        case Node::refusal: refusals_ += 1; return ticks(2);
        case Node::news: speaker.heard_news = listener.heard_news = true; return ticks(2) + ticks(1);
        default: return ticks(2);
        }
    }

    static Node next_node(Node node, Villager& speaker, const Villager& listener) {
        switch (node) {
        case Node::greeting: return Node::bargain;
        case Node::bargain: return listener.bought > 0 ? Node::sale : Node::refusal;
        case Node::sale:
            if (speaker.heard_news != listener.heard_news) return Node::news;
            return speaker.rng.chance(0.3) ? Node::weather : Node::end;
        default: return Node::end;
        }
    }

    entt::registry registry_;
    decltype(registry_.group<Routine, Body, Villager>()) people_ = registry_.group<Routine, Body, Villager>();
    std::vector<entt::entity> creation_order_;
    std::vector<TradeGrid> grids_;  // by trade
    std::vector<StockChange> stock_changes_;
    std::vector<Talk> talks_;
    std::vector<entt::entity> parted_;  // who is owed a TalkEnd
    int tick_ = 0;
    double sales_ = 0, refusals_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
    const Run run{argc, argv, {{"size", 10000}, {"span", 3600}, {"seed", 1}}};
    Town town{run.get<std::uint64_t>("seed"), run.get<std::uint64_t>("size")};
    for (int left = run.get<int>("span"); left > 0; --left) town.play_tick();
    town.report(run);
}
