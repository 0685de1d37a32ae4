#include "fuzz/support/mutate.hpp"

#include <array>
#include <cctype>
#include <random>
#include <vector>

namespace cbp::fuzz {
namespace {

using Pieces = std::vector<std::string_view>;

constexpr std::array awkward_numbers{"0",    "1",     "2",          "3",          "-1",     "0.5",
                                     "63",   "64",    "65",         "257",        "4097",   "65536",
                                     "1e-9", "1e15",  "2147483648", "4294967296", "1e-308", "9007199254740993",
                                     "1e19", "1e154", "1e308",      "-1e308"};

// The longest runs of characters that pass the test.
Pieces runs_of(std::string_view text, bool (*belongs)(unsigned char)) {
    Pieces runs;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t start = at;
        while (at < text.size() && belongs(text[at])) ++at;
        if (at > start) runs.push_back(text.substr(start, at - start));
    }
    return runs;
}

bool is_in_word(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }
bool is_in_number(unsigned char letter) { return std::isdigit(letter) != 0; }
bool is_in_line(unsigned char letter) { return letter != '\n' && letter != '\f'; }
bool is_in_value(unsigned char letter) { return is_in_line(letter) && letter != ':'; }

}  // namespace

std::string mutated(std::string_view text, unsigned seed) {
    constexpr std::array kinds{is_in_word, is_in_word, is_in_number, is_in_line, is_in_value};
    std::minstd_rand random(seed);
    const auto pick = [&](const auto& among) { return among[random() % among.size()]; };
    const auto kind = pick(kinds);
    const Pieces pieces = runs_of(text, kind);
    if (pieces.empty()) return std::string(text);

    const std::string_view old = pick(pieces);
    std::string fresh(kind == is_in_number ? pick(awkward_numbers) : pick(pieces));
    if (kind == is_in_line) fresh = random() % 2 == 0 ? "" : std::string(old) + '\n' + fresh;
    return std::string(text).replace(old.data() - text.data(), old.size(), fresh);
}

}  // namespace cbp::fuzz
