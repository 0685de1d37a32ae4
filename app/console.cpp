#include "console.hpp"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/whole_file.hpp"

namespace cbp::app {
namespace {

bool takes_colour(int descriptor) {
    const char* refusal = std::getenv("NO_COLOR");
    return isatty(descriptor) != 0 && (refusal == nullptr || *refusal == '\0');
}

}  // namespace

void print(std::string_view text) { write_whole_file("-", text); }
void print_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

bool output_takes_colour() { return takes_colour(STDOUT_FILENO); }
bool errors_take_colour() { return takes_colour(STDERR_FILENO); }

void start_log(bool verbose) {
    spdlog::set_default_logger(spdlog::stderr_color_mt(
        "cbp-sim", errors_take_colour() ? spdlog::color_mode::always : spdlog::color_mode::never));
    spdlog::set_level(verbose ? spdlog::level::debug : spdlog::level::info);
}

void log_info(const std::string& message) { spdlog::info(message); }
void log_debug(const std::string& message) { spdlog::debug(message); }

}  // namespace cbp::app
