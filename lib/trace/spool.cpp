#include "trace/spool.hpp"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

namespace cbp::trace {
namespace {

constexpr std::uint64_t first_event_line = 2;

struct Origin {
    std::uint64_t id;
    std::uint64_t cause;
    std::uint64_t text_offset;
    std::uint32_t text_size;  // with the tick, without the newline
    Span rule;
};

std::size_t read_origins(const ScratchBuffer& origins, std::uint64_t first, std::span<Origin> into) {
    const std::span bytes(reinterpret_cast<char*>(into.data()), into.size_bytes());
    return origins.read(first * sizeof(Origin), bytes) / sizeof(Origin);
}

Origin origin_at(const ScratchBuffer& origins, std::uint64_t index) {
    Origin origin{};
    read_origins(origins, index, {&origin, 1});
    return origin;
}

class SpoolInput final : public Input {
public:
    SpoolInput(const ScratchBuffer& text, const ScratchBuffer& origins) : text_(text), origins_(origins) {}

    std::size_t read(std::span<char> into) override {
        const std::size_t size = text_.read(offset_, into);
        offset_ += size;
        return size;
    }

    bool rewind() override {
        offset_ = 0;
        return true;
    }

    void add_origin(std::uint64_t line_number, Event& event) override {
        const std::uint64_t index = line_number - first_event_line;
        if (index < window_start_ || index >= window_start_ + window_.size()) {
            window_start_ = index;
            window_.resize(window_size);
            window_.resize(read_origins(origins_, index, window_));
        }
        const Origin& origin = window_.at(index - window_start_);
        event.rule = origin.rule;
        event.id = origin.id;
        event.cause = origin.cause;
    }

private:
    static constexpr std::size_t window_size = 256;  // spares a system call for each event

    const ScratchBuffer& text_;
    const ScratchBuffer& origins_;
    std::uint64_t offset_ = 0;
    std::vector<Origin> window_;
    std::uint64_t window_start_ = 0;
};

}  // namespace

Spool::Spool(std::size_t memory_bytes) : text_(memory_bytes / 2), origins_(memory_bytes / 2) {
    text_.append(header);
    text_.append("\n");
}

void Spool::take(const Event& event) {
    encoded_.clear();
    encoder_.append(encoded_, event);
    const Origin origin{event.id, event.cause, text_.size(), static_cast<std::uint32_t>(encoded_.size() - 1),
                        event.rule};
    text_.append(encoded_);
    origins_.append({reinterpret_cast<const char*>(&origin), sizeof origin});
}

std::uint64_t Spool::size() const { return origins_.size() / sizeof(Origin); }

Reader Spool::read(std::string name) const { return {std::move(name), std::make_unique<SpoolInput>(text_, origins_)}; }

std::optional<SpooledEvent> Spool::find(std::uint64_t id) const {
    const auto indices = std::views::iota(std::int64_t{0}, static_cast<std::int64_t>(size()));
    const auto id_at = [&](std::int64_t index) { return origin_at(origins_, index).id; };
    const auto found = std::ranges::lower_bound(indices, id, {}, id_at);
    if (found == indices.end() || id_at(*found) != id) return std::nullopt;
    return at_index(*found);
}

std::optional<SpooledEvent> Spool::at_line(std::uint64_t line_number) const {
    if (line_number < first_event_line || line_number - first_event_line >= size()) return std::nullopt;
    return at_index(line_number - first_event_line);
}

SpooledEvent Spool::at_index(std::uint64_t index) const {
    const Origin origin = origin_at(origins_, index);
    std::string text(origin.text_size, '\0');
    text_.read(origin.text_offset, text);
    return {std::stoull(text), text.substr(text.find(' ') + 1), origin.rule, origin.id, origin.cause};
}

}  // namespace cbp::trace
