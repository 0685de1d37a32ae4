#include "study/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "study/limits.hpp"
#include "study/settings.hpp"

namespace cbp::study {
namespace {

std::string trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(' ');
    return first == std::string_view::npos ? ""
                                           : std::string(text.substr(first, text.find_last_not_of(' ') + 1 - first));
}

// A comma within brackets, as in `vec(1, 0, 2)`, separates nothing.
std::vector<std::string> split_list(std::string_view text) {
    std::vector<std::string> items;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at <= text.size(); ++at) {
        if (at == text.size() || (text[at] == ',' && depth <= 0)) {
            items.push_back(trimmed(text.substr(start, at - start)));
            start = at + 1;
        } else {
            depth += (text[at] == '(' || text[at] == '{') - (text[at] == ')' || text[at] == '}');
        }
    }
    return items;
}

std::optional<std::uint64_t> whole_number(const std::string& text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

[[noreturn]] void refuse_size() {
    throw BadRequest(fmt::format("--over asks for more points than the limit of {}", limits::sweep_points));
}

void append_range(const Subject& subject, const std::string& name, const std::string& text, Settings& values) {
    const std::size_t dots = text.find("..");
    const std::size_t colon = text.find(':', dots);
    const auto number = [&](const std::string& part) {
        if (const std::optional<double> value = subject.evaluate(part)) return *value;
        throw BadRequest(fmt::format("--over {}={}: '{}' is not a number", name, text, part));
    };
    const double low = number(text.substr(0, dots));
    const double high = number(text.substr(dots + 2, colon - dots - 2));
    const double step = colon == std::string::npos ? 1 : number(text.substr(colon + 1));
    if (step <= 0 || high < low) {
        throw BadRequest(
            fmt::format("--over {}={}: a range is low..high:step, with low first and a step above 0", name, text));
    }
    const double steps = steps_within(low, high, step);
    if (steps + static_cast<double>(values.size()) >= limits::sweep_points) refuse_size();
    for (std::size_t taken = 0; taken <= static_cast<std::size_t>(steps); ++taken)
        values.push_back(setting_of(name, stepped(low, step, static_cast<double>(taken))));
}

Settings parse_axis(const Subject& subject, const std::string& axis) {
    const std::size_t equals = axis.find('=');
    const std::string name = trimmed(axis.substr(0, equals));
    if (equals == std::string::npos || name.empty() || equals + 1 == axis.size())
        throw BadRequest(fmt::format("--over takes NAME=a,b,c or NAME=low..high:step, not '{}'", axis));
    const bool is_number = subject.evaluate(name).has_value();
    Settings values;
    for (const std::string& item : split_list(std::string_view(axis).substr(equals + 1))) {
        if (is_number && item.find("..") != std::string::npos)
            append_range(subject, name, item, values);
        else
            values.push_back(is_number ? number_setting(name, item) : Setting{name, item});
    }
    return values;
}

}  // namespace

std::vector<SeedRange> parse_seeds(const std::string& text) {
    std::vector<SeedRange> seeds;
    for (const std::string& item : split_list(text)) {
        const std::size_t dots = item.find("..");
        const std::optional<std::uint64_t> first = whole_number(item.substr(0, dots));
        const std::optional<std::uint64_t> last =
            dots == std::string::npos ? first : whole_number(item.substr(dots + 2));
        if (!first || !last || *last < *first)
            throw BadRequest(fmt::format("--seeds takes a range such as 1..1000, or a list of them, not '{}'", text));
        if (*last - *first >= limits::study_runs)
            throw BadRequest(fmt::format("--seeds asks for more runs than the limit of {}", limits::study_runs));
        for (const SeedRange& earlier : seeds) {
            if (*first <= earlier.first + (earlier.count - 1) && earlier.first <= *last)
                throw BadRequest(fmt::format("--seeds names the seed {} twice", std::max(*first, earlier.first)));
        }
        seeds.push_back({*first, *last - *first + 1});
    }
    return seeds;
}

std::string seeds_text(const std::vector<SeedRange>& seeds) {
    std::string text;
    for (const auto& [first, count] : seeds) {
        text += fmt::format("{}{}", text.empty() ? "" : ",", first);
        if (count > 1) text += fmt::format("..{}", first + (count - 1));
    }
    return text;
}

std::vector<Settings> parse_grid(const Subject& subject, const std::vector<std::string>& axes) {
    std::vector<Settings> points(1);
    for (const std::string& axis : axes) {
        const Settings values = parse_axis(subject, axis);
        if (std::ranges::count(points.front(), values.front().name, &Setting::name) != 0)
            throw BadRequest(fmt::format("--over names '{}' twice\nlist all its values in one", values.front().name));
        if (points.size() * values.size() > limits::sweep_points) refuse_size();
        std::vector<Settings> longer;
        for (const Settings& point : points) {
            for (const Setting& value : values) longer.emplace_back(point).push_back(value);
        }
        points = std::move(longer);
    }
    // A value that does not load is found now, and not after hours of runs.
    for (const Settings& point : points) {
        std::size_t differences = 0;
        for (std::size_t axis = 0; axis < point.size(); ++axis) differences += point[axis] != points.front()[axis];
        if (differences <= 1) subject.setup(subject.with_population(point, 0));
    }
    return points;
}

}  // namespace cbp::study
