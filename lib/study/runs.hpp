// The runs that a study asks for and what they give, as they pass between threads, ranks and the journal.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "store/bytes.hpp"

namespace cbp::study {

// The value of a param or of a table's cell.
struct Setting {
    std::string name;
    std::string text;              // as `--set` takes it
    std::optional<double> number;  // if the text is a plain number

    bool operator==(const Setting&) const = default;
};
using Settings = std::vector<Setting>;

struct SeedRange {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
};

// One run for each seed.
struct Series {
    Settings settings;
    SeedRange seeds;
};

// Its runs are numbered from 0, series after series.
using Job = std::vector<Series>;

// Consecutive runs of a job.
struct Assignment {
    std::uint64_t first = 0;
    Job part;
};

// How a run went: 0 if well, a check's number plus one if it broke that, and below 0 if it stopped on an error.
// Errors at one place in the scenario have the same number.
using Trouble = std::int32_t;

// What an assignment gave.
struct Block {
    std::uint64_t first = 0;
    std::vector<Trouble> troubles;  // for each run
    std::vector<double> values;     // for each run, one for each Column; NaN where there is none
    std::vector<std::string> texts;
};

// A metric, or one part of a vec metric.
struct Column {
    enum class Kind { number, boolean, text };

    std::string name;
    Kind kind = Kind::number;
};

// One run, within a block.
struct Record {
    std::size_t series = 0;
    std::uint64_t seed = 0;
    Trouble trouble = 0;
    std::span<const double> values;
    std::span<const std::string> texts;

    bool stopped() const { return trouble < 0; }
    const std::string& text(std::size_t column) const { return texts[static_cast<std::size_t>(values[column])]; }
};

std::uint64_t run_count(const Job& job);
std::uint64_t hash_of(const Job& job);

void encode(store::ByteWriter& out, const Assignment& assignment);
void encode(store::ByteWriter& out, const Block& block);
Assignment decode_assignment(store::ByteReader& in);
Block decode_block(store::ByteReader& in);

}  // namespace cbp::study
