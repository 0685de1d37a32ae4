#include "verify/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "base/file_key.hpp"
#include "base/source.hpp"
#include "base/text.hpp"
#include "verify/quoting.hpp"

namespace cbp::verify {
namespace {

using Kind = CoveragePoint::Kind;

struct KindNames {
    Kind kind;
    std::string_view one, many;
};
constexpr std::array<KindNames, 7> kinds{{{Kind::state, "state", "states"},
                                          {Kind::transition, "transition", "transitions"},
                                          {Kind::reaction, "reaction", "reactions"},
                                          {Kind::branch, "branch", "branches"},
                                          {Kind::node, "node", "nodes"},
                                          {Kind::reply, "reply", "replies"},
                                          {Kind::line, "line", "lines"}}};

std::string_view name_of(Kind kind) { return std::ranges::find(kinds, kind, &KindNames::kind)->one; }

void keep_shorter(std::string& kept, const std::string& other) {
    if (kept.empty() || other.size() < kept.size() || (other.size() == kept.size() && other < kept)) kept = other;
}

void operator+=(Coverage::Share& sum, Coverage::Share part) {
    sum.reached += part.reached;
    sum.total += part.total;
}

using Row = std::vector<std::string>;

// The first column is set to the left, the others to the right.
std::string aligned(const std::vector<Row>& rows) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] =
                std::max<std::size_t>(widths[column], std::ranges::count_if(row[column], starts_character));
    }
    std::string text;
    for (const Row& row : rows) {
        text += row[0] + std::string(widths[0] - std::ranges::count_if(row[0], starts_character), ' ');
        for (std::size_t column = 1; column < row.size(); ++column)
            text += fmt::format("  {:>{}}", row[column], widths[column]);
        text += '\n';
    }
    return text;
}

}  // namespace

double Coverage::Share::percent() const {
    return total == 0 ? 100 : std::floor(static_cast<double>(reached) * 1000 / static_cast<double>(total)) / 10;
}

void Coverage::add(const Scenario& scenario, std::span<const std::uint64_t> counts) {
    std::map<std::uint32_t, File*> by_source;
    for (std::size_t at = 0; at < counts.size(); ++at) {
        const auto& [kind, name, place] = scenario.coverage_points()[at];
        const Excerpt where = scenario.locate(place);
        File*& file = by_source[place.file];
        if (file == nullptr) {
            const std::filesystem::path path = where.file;
            file = &files_[file_key(path)];
            keep_shorter(file->path, path.lexically_normal());
        }
        Point& point = file->points[{place.begin, place.end, kind}];
        keep_shorter(point.name, name);
        point.line = where.line;
        point.count += counts[at];
    }
}

Coverage::Share Coverage::share_of(const File& file, std::optional<Kind> kind) {
    Share share;
    for (const auto& [place, point] : file.points) {
        if (!kind || kind == std::get<Kind>(place)) share += {point.count > 0 ? 1U : 0U, 1};
    }
    return share;
}

Coverage::Share Coverage::overall() const {
    Share share;
    for (const auto& [key, file] : files_) share += share_of(file);
    return share;
}

std::string Coverage::render_text() const {
    const auto fraction = [](Share share) {
        return share.total == 0 ? "-" : fmt::format("{}/{}", share.reached, share.total);
    };
    std::vector<Row> rows{{"coverage"}};
    for (const auto& [key, file] : files_) rows.push_back({file.path});
    rows.push_back({"total"});
    const auto add_column = [&](std::string_view heading, std::optional<Kind> kind, const auto& show) {
        auto row = rows.begin();
        row++->emplace_back(heading);
        Share total;
        for (const auto& [key, file] : files_) {
            const Share share = share_of(file, kind);
            row++->push_back(show(share));
            total += share;
        }
        row->push_back(show(total));
    };
    // Only Yarn counts its lines.
    const bool has_lines =
        std::ranges::any_of(files_, [](const auto& file) { return share_of(file.second, Kind::line).total > 0; });
    for (const KindNames& kind : kinds) {
        if (kind.kind != Kind::line || has_lines) add_column(kind.many, kind.kind, fraction);
    }
    add_column("all", {}, [](Share share) { return fmt::format("{:.1f}%", share.percent()); });

    std::string missed;
    for (const auto& [key, file] : files_) {
        for (const auto& [place, point] : file.points) {
            if (point.count == 0)
                missed +=
                    fmt::format("  {}:{}: {} {}\n", file.path, point.line, name_of(std::get<Kind>(place)), point.name);
        }
    }
    return aligned(rows) + (missed.empty() ? "" : "never reached:\n" + missed);
}

std::string Coverage::render_json() const {
    const auto keys = [](Share share) {
        return fmt::format(R"("reached":{},"total":{},"percent":{})", share.reached, share.total,
                           number_text(share.percent()));
    };
    const auto file_json = [&](const auto& entry) {
        const File& file = entry.second;
        std::string json = fmt::format(R"({{"file":{},{})", json_text(file.path), keys(share_of(file)));
        for (const KindNames& kind : kinds)
            json += fmt::format(R"(,"{}":{{{}}})", kind.many, keys(share_of(file, kind.kind)));
        std::vector<std::string> missed;
        for (const auto& [place, point] : file.points) {
            if (point.count > 0) continue;
            missed.push_back(fmt::format(R"({{"line":{},"kind":"{}","name":{}}})", point.line,
                                         name_of(std::get<Kind>(place)), json_text(point.name)));
        }
        return fmt::format(R"({},"missed":[{}]}})", json, fmt::join(missed, ","));
    };
    return fmt::format(R"({{{},"files":{}}})", keys(overall()), json_list(files_, file_json));
}

// Each point is a branch of its line, so that a viewer marks a line on which only some were reached.
std::string Coverage::render_lcov() const {
    std::string text;
    for (const auto& [key, file] : files_) {
        std::string path = file.path;
        std::ranges::replace(path, '\n', '?');
        text += fmt::format("TN:\nSF:{}\n", path);
        std::map<std::uint32_t, std::vector<std::uint64_t>> lines;
        for (const auto& [place, point] : file.points) {
            text += fmt::format("BRDA:{},0,{},{}\n", point.line, lines[point.line].size(), point.count);
            lines[point.line].push_back(point.count);
        }
        const Share share = share_of(file);
        text += fmt::format("BRF:{}\nBRH:{}\n", share.total, share.reached);
        std::size_t hit = 0;
        for (const auto& [line, counts] : lines) {
            const std::uint64_t most = std::ranges::max(counts);
            text += fmt::format("DA:{},{}\n", line, most);
            hit += most > 0 ? 1 : 0;
        }
        text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", lines.size(), hit);
    }
    return text;
}

}  // namespace cbp::verify
