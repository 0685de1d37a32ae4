// A run as bytes: a line that names the format, the scenario's identity, the contents, and a checksum of all that.
#include <fmt/format.h>
#include <xxhash.h>

#include <charconv>

#include "engine/run.hpp"
#include "sim/soundness.hpp"
#include "store/logical.hpp"

namespace cbp::engine {
namespace {

using store::ByteReader;
using store::SnapshotError;

constexpr std::string_view signature = "cbp-snapshot ";
constexpr unsigned format_version = 1;
constexpr std::size_t checksum_bytes = 8;

// Gives what is between the first line and the checksum.
std::string_view unwrap(std::string_view bytes) {
    if (!bytes.starts_with(signature)) throw SnapshotError("it is not a snapshot");
    unsigned version = 0;
    const char* digits_end = std::from_chars(bytes.data() + signature.size(), bytes.data() + bytes.size(), version).ptr;
    if (version > format_version) {
        throw SnapshotError(
            fmt::format("it has format {}, and this release reads up to format {}", version, format_version));
    }
    const auto start = static_cast<std::size_t>(digits_end - bytes.data()) + 1;
    const std::size_t end = bytes.size() - checksum_bytes;
    if (start > end || ByteReader(bytes.substr(end)).word() != XXH3_64bits(bytes.data(), end)) {
        throw SnapshotError("it is damaged or cut short: its checksum does not match");
    }
    return bytes.substr(start, end - start);
}

}  // namespace

std::string Run::save() const {
    store::ByteWriter out{fmt::format("{}{}\n", signature, format_version)};
    out.word(model::identity(compiled_->model));
    out.text(compiled_->model.name);
    store::save_world(state(), 0, out);
    out.number(outcome().failures.size());
    for (const sim::Failure& failure : outcome().failures) {
        out.number(failure.check);
        out.number(failure.tick);
        out.text(failure.reason);
    }
    out.number(judge_.tallies.size());
    for (const TraceJudge::Tally& tally : judge_.tallies) {
        out.number(tally.matches);
        out.number(tally.tick);
    }
    // A run that only ran out of time may go on, if its scenario now gives it longer.
    out.number(is_over() && tick() < compiled_->program.duration ? 1 : 0);
    out.word(XXH3_64bits(out.bytes.data(), out.bytes.size()));
    return std::move(out.bytes);
}

Run::Run(std::shared_ptr<const Compiled> compiled, const RunOptions& options, std::string_view snapshot)
    : Run(std::move(compiled), options, Unstarted{}) {
    ByteReader in(unwrap(snapshot));
    const std::uint64_t identity = in.word();
    const std::string_view name = in.text();
    if (identity != model::identity(compiled_->model)) {
        throw SnapshotError(name.empty() || name == compiled_->model.name
                                ? "it is from another scenario, or from this one with other code, params or test"
                                : fmt::format("it is from another scenario, '{}'", name));
    }

    sim::Context& context = simulation_.context();
    store::load_world(context.state, 0, in);
    for (std::size_t left = in.count(); left > 0; --left) {
        const auto check = static_cast<program::Id>(in.below(context.program.checks.size()));
        const std::uint64_t tick = in.number();
        context.outcomes[0].failures.push_back({check, tick, std::string(in.text())});
    }
    ByteReader::require(in.number() == judge_.tallies.size());
    for (TraceJudge::Tally& tally : judge_.tallies) tally = {in.number(), in.number()};
    const bool ended_early = in.below(2) != 0;
    ByteReader::require(in.at_end() && sim::is_sound(context, 0));

    const program::Id world = 0;
    simulation_.adopt({&world, 1});
    if (ended_early || tick() >= context.program.duration || context.number(0, context.program.world.quitting) != 0)
        context.ending.push_back(0);
    attach_sink();
}

}  // namespace cbp::engine
