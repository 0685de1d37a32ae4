#include "trace/event.hpp"

namespace cbp::trace {
namespace {

std::string_view first_word(std::string_view text) { return text.substr(0, text.find(' ')); }

std::string_view after_first_word(std::string_view text) {
    const std::size_t space = text.find(' ');
    return space == std::string_view::npos ? std::string_view() : text.substr(space + 1);
}

}  // namespace

std::string_view Event::subject() const { return first_word(line); }
std::string_view Event::kind() const { return first_word(after_first_word(line)); }
std::string_view Event::detail() const { return after_first_word(after_first_word(line)); }

}  // namespace cbp::trace
