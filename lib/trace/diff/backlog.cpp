#include "trace/diff/backlog.hpp"

#include <cstring>

namespace cbp::trace::diff {
namespace {

// The text follows it.
struct [[gnu::packed]] Header {
    std::uint64_t line_number;
    std::uint64_t tick;
    std::uint32_t text_size;
};

}  // namespace

Entry Backlog::front() const {
    Header head{};
    std::memcpy(&head, packed_.data() + head_, sizeof head);
    return {{.tick = head.tick, .line = {packed_.data() + head_ + sizeof head, head.text_size}}, head.line_number};
}

void Backlog::push(const Entry& entry) {
    const Header head{entry.line_number, entry.tick, static_cast<std::uint32_t>(entry.line.size())};
    packed_.reserve(packed_.size() + sizeof head + entry.line.size());
    packed_.append(reinterpret_cast<const char*>(&head), sizeof head);
    packed_ += entry.line;
}

void Backlog::pop() {
    head_ += sizeof(Header) + front().line.size();
    if (head_ == packed_.size()) {
        clear();
    } else if (head_ > packed_.size() / 4) {
        packed_.erase(0, head_);
        head_ = 0;
    }
}

void Backlog::clear() {
    std::string().swap(packed_);  // gives the memory back
    head_ = 0;
}

}  // namespace cbp::trace::diff
