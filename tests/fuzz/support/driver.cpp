// libFuzzer's entry points. Its own limits are on the clock, which says little on a busy machine, so ours are on CPU
// time: `ulimit -St` ends the fuzzing, and an input that takes too long is a finding.
#include <fmt/core.h>
#include <sys/time.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "base/whole_file.hpp"
#include "fuzz/support/mutate.hpp"
#include "fuzz/support/target.hpp"

namespace cbp::fuzz {
namespace {

constexpr int seconds_for_one_input = 30;
constexpr std::string_view seeds_option = "--write-seeds=";

void write_seeds(std::string_view folder) {
    std::size_t number = 0;
    for (const std::string& seed : seeds()) write_whole_file(fmt::format("{}/seed-{}", folder, ++number), seed);
}

}  // namespace

void require(bool holds, std::string_view promise) {
    if (holds) return;
    fmt::print(stderr, "broken promise: {}\n", promise);
    std::abort();
}

void require_same(std::string_view one, std::string_view other, std::string_view promise) {
    if (one != other) require(false, fmt::format("{}\n--- one\n{}\n--- the other\n{}", promise, one, other));
}

}  // namespace cbp::fuzz

#pragma GCC visibility push(default)
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    using cbp::fuzz::seeds_option;
    for (const std::string_view argument : std::span(*arguments, *count)) {
        if (argument.starts_with(seeds_option)) cbp::fuzz::write_seeds(argument.substr(seeds_option.size()));
    }
    std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });  // at which libFuzzer stops, and prints its figures
    std::signal(SIGPROF, [](int) { std::abort(); });
    return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const itimerval allowed{{}, {cbp::fuzz::seconds_for_one_input, 0}};
    const itimerval unlimited{};
    setitimer(ITIMER_PROF, &allowed, nullptr);
    cbp::fuzz::try_input({reinterpret_cast<const char*>(data), size});
    setitimer(ITIMER_PROF, &unlimited, nullptr);
    return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
    if (!cbp::fuzz::takes_text || seed % 4 == 0) return LLVMFuzzerMutate(data, size, most);
    char* text = reinterpret_cast<char*>(data);
    return cbp::fuzz::mutated({text, size}, seed).copy(text, most);
}
}
#pragma GCC visibility pop
