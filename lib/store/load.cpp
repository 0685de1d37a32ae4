// Nothing that is read is trusted: whatever the engine uses as an index is checked first.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/limits.hpp"
#include "store/logical.hpp"

namespace cbp::store {
namespace {

using program::Kind;
using program::Operand;
using program::to_number;
using program::Type;

constexpr std::uint64_t serial_end = std::uint64_t{1} << 32;

void require(bool sound) { ByteReader::require(sound); }

template <class Items, class Matches>
Id place_of(const Items& items, Matches matches) {
    const auto found = std::ranges::find_if(items, matches);
    require(found != items.end());
    return static_cast<Id>(found - items.begin());
}

class Loader {
public:
    Loader(State& state, Id world, ByteReader& in)
        : state_(state), program_(*state.program), id_(world), world_(state.worlds[world]), in_(in) {
        for (Id maker = 0; maker < program_.makers.size(); ++maker) makers_.emplace(program_.makers[maker].key, maker);
    }

    void run() {
        world_.seed = in_.word();
        const std::vector<std::vector<Handle>> groups = read_entities();
        read_slots(state_.tables[program::world_table], {id_});
        for (const std::vector<Handle>& entities : groups) {
            std::vector<Id> rows(entities.size());
            std::ranges::transform(entities, rows.begin(), row_of);
            read_slots(state_.tables[table_of(entities.front())], rows);
        }
        for (std::size_t left = in_.count(); left > 0; --left) read_message();
        for (std::size_t left = in_.count(); left > 0; --left) read_delayed();
        for (std::size_t left = in_.count(); left > 0; --left) read_request();
        for (std::size_t left = in_.count(); left > 0; --left) read_contact();
        std::unordered_map<Handle, bool> buried;
        for (std::size_t left = in_.count(); left > 0; --left) {
            const Handle entity = read_entity(in_);
            require(state_.readable(entity) && !state_.exists(entity) && !std::exchange(buried[entity], true));
            world_.graves.push_back({entity, to_number(in_.word())});
        }
    }

private:
    Id read_maker() {
        const auto found = makers_.find(in_.text());
        require(found != makers_.end());
        return found->second;
    }

    std::vector<std::vector<Handle>> read_entities() {
        struct Entry {
            Identity identity;
            std::size_t group;
        };
        std::vector<Entry> entries;
        std::vector<std::vector<Handle>> groups(in_.count());
        for (std::size_t group = 0; group < groups.size(); ++group) {
            const Id maker = read_maker();
            const std::size_t count = in_.count();
            require(count != 0);
            for (std::size_t made = 0; made < count; ++made) {
                Identity identity{.serial = static_cast<std::uint32_t>(in_.below(serial_end))};
                identity.name = {maker, static_cast<std::uint32_t>(in_.below(serial_end))};
                identity.set(in_.below(2) != 0 ? Life::alive : Life::destroyed);
                entries.push_back({identity, group});
            }
        }
        require(entries.size() <= 3 * limits::entities);
        std::ranges::sort(entries, {}, [](const Entry& entry) { return entry.identity.serial; });
        for (const auto& [identity, group] : entries) groups[group].push_back(add_entity(identity));
        return groups;
    }

    Handle add_entity(const Identity& saved) {
        require(saved.serial > (world_.roster.empty() ? 0 : state_.identity(world_.roster.back()).serial));
        const program::Maker& maker = program_.makers[saved.name.maker];
        Table& table = state_.tables[maker.table];
        const Id row = table.take_row(id_);
        Identity& identity = table.identity(row);
        require(identity.life() == Life::vacant);
        identity = {identity.stamp, saved.serial, id_, saved.name};
        identity.set(saved.life());
        const Handle entity = world_.roster.emplace_back(table.handle(row));
        for (const auto& [number, column] : maker.bindings) {
            if (number + (maker.numbered ? 1 : 0) == saved.name.index)
                state_.tables[program::world_table].words(column)[id_] = entity;
        }
        if (saved.life() != Life::alive) return entity;
        ++world_.living;
        for (const Id kind : table.shape().kinds) world_.members[kind].push_back(entity);
        return entity;
    }

    Handle entity_with_serial(std::uint64_t serial) const {
        const auto serial_of = [&](Handle entity) { return std::uint64_t{state_.identity(entity).serial}; };
        const auto found = std::ranges::lower_bound(world_.roster, serial, {}, serial_of);
        return found != world_.roster.end() && serial_of(*found) == serial ? *found : long_gone;
    }

    Handle read_entity(ByteReader& in) const {
        const std::uint64_t number = in.number();
        return number == 0 ? none : entity_with_serial(number - 1);
    }

    Handle read_living() const {
        const Handle entity = read_entity(in_);
        require(state_.exists(entity));
        return entity;
    }

    void read_value(Type type, ByteReader& in, std::vector<Word>& words) {
        if (type.kind == Kind::text) return words.push_back(state_.texts.intern(in.text()));
        if (type.kind == Kind::entity) return words.push_back(read_entity(in));
        for (unsigned part = 0; part < type.width(); ++part) {
            const double number = to_number(words.emplace_back(in.word()));
            require(type.kind == Kind::bits || std::isfinite(number));
            require(type.kind != Kind::row ||
                    (number >= 0 && number < static_cast<double>(program_.enumerations[type.table].rows.size())));
        }
    }

    std::vector<Word> read_values(std::span<const Type> types) {
        std::vector<Word> words;
        for (const Type type : types) read_value(type, in_, words);
        return words;
    }

    void put(Table& table, Id row, Operand where, Word word) {
        if (where.place != Operand::Place::column) return require(state_.get(table, row, where) == word);
        if (table.shape().columns[where.index] == program::Width::word) {
            table.words(where.index)[row] = word;
            return;
        }
        require(to_number(word) >= 0 && to_number(word) <= 0xffff);
        table.smalls(where.index)[row] = static_cast<std::uint16_t>(to_number(word));
    }

    // A slot comes after the one that guards it. One that only one side knows must be all zero.
    void read_slots(Table& table, const std::vector<Id>& rows) {
        std::unordered_map<std::string_view, std::string_view> saved;
        for (std::size_t left = in_.count(); left > 0; --left) {
            const std::string_view name = in_.text();
            saved[name] = in_.text();
        }
        std::vector<Word> words;
        for (const program::Slot& slot : table.shape().slots) {
            const auto found = saved.extract(slot.name);
            if (found.empty()) continue;
            ByteReader values(found.mapped());
            for (const Id row : rows) {
                if (!table.holds(slot.guard, row)) continue;
                words.clear();
                read_value(slot.type, values, words);
                for (std::size_t part = 0; part < words.size(); ++part) put(table, row, slot.words[part], words[part]);
            }
            require(values.at_end());
        }
        for (const auto& [name, bytes] : saved) {
            if (bytes.find_first_not_of('\0') == std::string_view::npos) continue;
            throw SnapshotError(fmt::format("it holds '{}', for which this scenario has no place", name));
        }
    }

    static Id read_command(const std::vector<program::Command>& commands, std::string_view name) {
        return place_of(commands, [&](const program::Command& command) { return command.name == name; });
    }

    void read_message() {
        const Handle target = read_living();
        const program::Shape& shape = program_.shapes[table_of(target)];
        const std::string_view part = in_.text();
        const Id mailbox =
            part.empty()
                ? shape.mailbox
                : shape.parts[place_of(shape.parts, [&](const auto& one) { return one.name == part; })].mailbox;
        require(mailbox != program::no_id);
        const Id command =
            read_command(part.empty() ? program_.commands : program_.mailboxes[mailbox].commands, in_.text());
        const Handle sender = read_entity(in_);
        state_.mailboxes[mailbox].post({target, {}, command}, sender,
                                       read_values(state_.command(mailbox, command).arguments));
    }

    void read_delayed() {
        DelayedMessage delayed{to_number(in_.word()), world_.delays_made++, {read_living()}};
        require(std::isfinite(delayed.due));
        delayed.message.command = read_command(program_.commands, in_.text());
        delayed.sender = read_entity(in_);
        if (delayed.sender != none)
            delayed.message.sender_name = {read_maker(), static_cast<std::uint32_t>(in_.below(serial_end))};
        delayed.arguments = read_values(program_.commands[delayed.message.command].arguments);
        world_.delayed.push_back(std::move(delayed));
        std::push_heap(world_.delayed.begin(), world_.delayed.end());
    }

    void read_request() {
        Request request{static_cast<Request::Kind>(in_.below(4)), id_,
                        static_cast<std::uint32_t>(in_.below(serial_end))};
        request.values = static_cast<Id>(state_.requests.words.size());
        std::vector<Word> values;
        if (request.kind == Request::Kind::spawn) {
            request.id = read_maker();
            require(program_.makers[request.id].counter != program::no_id);
            values = read_values(program_.makers[request.id].given);
        } else {
            request.entity = entity_with_serial(request.serial);
            require(state_.exists(request.entity));
        }
        if (request.kind == Request::Kind::add || request.kind == Request::Kind::remove) {
            const std::string_view key = in_.text();
            require(key.starts_with("add") == (request.kind == Request::Kind::add));
            request.id = place_of(program_.changes, [&](const auto& change) {
                return change.table == table_of(request.entity) && change.key == key;
            });
            values = read_values(program_.changes[request.id].given);
        }
        state_.requests.words.insert(state_.requests.words.end(), values.begin(), values.end());
        state_.requests.list.push_back(request);
    }

    void read_contact() {
        const Handle owner = read_living();
        const std::string_view part = in_.text();
        const Id collider = place_of(program_.colliders, [&](const program::ColliderPart& one) {
            return one.table == table_of(owner) && program_.shapes[one.table].parts[one.part].name == part;
        });
        const auto other = static_cast<std::uint32_t>(in_.below(serial_end));
        world_.contacts.push_back({state_.identity(owner).serial, collider, other, owner, entity_with_serial(other)});
    }

    State& state_;
    const program::Program& program_;
    Id id_;
    World& world_;
    ByteReader& in_;
    std::unordered_map<std::string_view, Id> makers_;
};

}  // namespace

void load_world(State& state, Id world, ByteReader& in) { Loader(state, world, in).run(); }

}  // namespace cbp::store
