#include "base/text.hpp"

#include <double-conversion/double-to-string.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

namespace cbp {

void append_number(std::string& out, double number) {
    // Most numbers in a trace are whole, and those print several times faster.
    if (std::abs(number) < 1e15 && number == static_cast<double>(static_cast<std::int64_t>(number))) {
        const fmt::format_int whole(static_cast<std::int64_t>(number));
        out.append(whole.data(), whole.size());
        return;
    }
    std::array<char, 32> digits{};
    double_conversion::StringBuilder builder(digits.data(), digits.size());
    double_conversion::DoubleToStringConverter::EcmaScriptConverter().ToShortest(number, &builder);
    out.append(digits.data(), builder.position());
}

std::string number_text(double number) {
    std::string text;
    append_number(text, number);
    return text;
}

std::string single_text(double number) {
    // Whole numbers keep their digits, and nothing overflows the float.
    if (number == std::trunc(number)) return number_text(number);
    std::array<char, 32> digits{};
    double_conversion::StringBuilder builder(digits.data(), digits.size());
    double_conversion::DoubleToStringConverter::EcmaScriptConverter().ToShortestSingle(static_cast<float>(number),
                                                                                       &builder);
    return {digits.data(), static_cast<std::size_t>(builder.position())};
}

std::optional<double> number_in(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    text = text.substr(0, text.find_last_not_of(" \t") + 1);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool whole = failure == std::errc() && end == text.data() + text.size();
    return whole && std::isfinite(number) ? std::optional(number + 0.0) : std::nullopt;
}

void append_quoted(std::string& out, std::string_view text) {
    // Likewise, most text has nothing to escape.
    if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
        ((out += '"') += text) += '"';
        return;
    }
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace cbp
