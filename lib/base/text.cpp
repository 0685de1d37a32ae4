#include "base/text.hpp"

#include <double-conversion/double-to-string.h>

#include <array>
#include <nlohmann/json.hpp>

namespace cbp {

void append_number(std::string& out, double number) {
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

void append_quoted(std::string& out, std::string_view text) {
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace cbp
