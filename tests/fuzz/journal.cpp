// An input is the journal of a small sweep, which then goes on from it.
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/random.hpp"
#include "base/whole_file.hpp"
#include "fuzz/support/inputs.hpp"
#include "fuzz/support/target.hpp"
#include "study/render.hpp"
#include "study/settings.hpp"
#include "study/sweep.hpp"

namespace cbp::fuzz {
namespace {

// It has a metric of each kind, and runs that stop and that break an invariant.
constexpr std::string_view scenario = R"yaml(
duration: 2 ticks
params: {sides: 4}
entities:
  die: {vars: {face: "random_int(0, sides)", share: 0}, init: share = 1 / face}
expect: {always: die.face < 4}
metrics: {face: die.face, high: die.face > 2, name: "'face {die.face}'", place: "vec(die.face, 0, 1)"}
goals: {mean: face, is: 2, within: 1}
)yaml";
constexpr std::size_t word_bytes = 8;

// A file in memory.
const int descriptor = memfd_create("journal", 0);
const std::string path = fmt::format("/proc/self/fd/{}", descriptor);

void sweep_from(std::string_view journal) {
    static const study::Subject subject(engine::ScenarioFile::open("die.yaml", std::string(scenario)).value, nullptr,
                                        {});
    require(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, journal.data(), journal.size(), 0) >= 0,
            "the journal is written");
    const study::SweepPlan plan{
        {{study::setting_of("sides", 4)}, {study::setting_of("sides", 6)}}, {{1, 5}}, "/dev/null"};
    const study::SweepResult result = study::sweep(subject, plan, {.journal = path, .most_worlds = 4});
    study::render_text(result);
    study::render_json(result);
    study::render_incidents(result.incidents, false);
}

// With the right checksum after each entry, which would otherwise keep out all that is changed.
std::string with_checksums(std::string_view journal) {
    store::ByteWriter out{std::string(journal.substr(0, journal.find('\n') + 1))};
    for (std::string_view rest; (rest = journal.substr(out.bytes.size())).size() >= 3 * word_bytes;) {
        const std::uint64_t size = store::ByteReader(rest).word();
        if (size > rest.size() - 3 * word_bytes) break;
        const std::string_view checked = rest.substr(0, size + 2 * word_bytes);
        out.bytes += checked;
        out.word(random::fnv1a64(checked));
    }
    return out.bytes.append(journal.substr(out.bytes.size()));
}

}  // namespace

const bool takes_text = false;

std::vector<std::string> seeds() {
    sweep_from("");
    const std::string whole = contents_of(path);
    return {whole, whole.substr(0, whole.size() / 2), contents_of(in_project("tests/stored/harbour.v1.journal"))};
}

void try_input(std::string_view input) try { sweep_from(with_checksums(input)); } catch (const FileError& error) {
    require(std::string_view(error.what()).find(path) != std::string_view::npos, "an error names the journal");
}

}  // namespace cbp::fuzz
