// What a set of runs reached, by its place in the scenarios' files.
#pragma once

#include <cbp/scenario.hpp>
#include <map>
#include <span>
#include <string>
#include <tuple>

namespace cbp::verify {

// Code that several scenarios include, or that several prefabs share, counts once. The order of add()s does not matter.
class Coverage {
public:
    struct Share {
        std::size_t reached = 0;
        std::size_t total = 0;

        double percent() const;  // rounded down to a tenth, so that 100 means all
    };

    // `counts` is by Scenario::coverage_points().
    void add(const Scenario& scenario, std::span<const std::uint64_t> counts);

    Share overall() const;
    // A table with a row for each file, and then what was never reached.
    std::string render_text() const;
    std::string render_json() const;
    std::string render_lcov() const;

private:
    using Kind = CoveragePoint::Kind;
    struct Point {
        std::string name;
        std::uint32_t line = 0;
        std::uint64_t count = 0;
    };
    struct File {
        std::string path;                                                        // the shortest that it was named by
        std::map<std::tuple<std::uint32_t, std::uint32_t, Kind>, Point> points;  // by span
    };

    static Share share_of(const File& file, std::optional<Kind> kind = {});

    std::map<std::string, File> files_;  // by file_key()
};

}  // namespace cbp::verify
