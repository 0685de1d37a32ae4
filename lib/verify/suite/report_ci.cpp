#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "verify/quoting.hpp"
#include "verify/suite/report.hpp"

namespace cbp::verify {
namespace {

using Trials = std::span<const Trial>;

std::vector<Trials> by_file(Trials trials) {
    std::vector<Trials> files;
    while (!trials.empty()) {
        const auto end = std::ranges::find_if(trials, [&](const Trial& trial) { return trial.path != trials[0].path; });
        trials = trials.subspan(files.emplace_back(trials.begin(), end).size());
    }
    return files;
}

// The one problem that stands for a trial that did not pass.
const Problem& headline_of(const Trial& trial) {
    if (trial.status() == Status::bad_input) return trial.errors.front();
    const Result& result = trial.worst();
    return result.fault ? *result.fault : result.failures.front();
}

std::string tally_attributes(Trials trials) {
    double seconds = 0;
    for (const Trial& trial : trials) seconds += trial.seconds;
    const auto passed = std::ranges::count(trials, Status::passed, &Trial::status);
    const auto failed = std::ranges::count(trials, Status::failed, &Trial::status);
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", trials.size(), failed,
                       std::ssize(trials) - passed - failed, seconds);
}

std::string test_case_xml(const Trial& trial) {
    // Jenkins takes what is before the last dot of a class name for a package.
    const std::filesystem::path path = trial.path;
    std::string class_name = std::filesystem::path(path).replace_extension().lexically_normal().relative_path();
    std::ranges::replace(class_name, '/', '.');
    const std::string start = fmt::format(
        R"(    <testcase classname="{}" name="{}" file="{}" time="{:.3f}")", xml_text(class_name),
        xml_text(trial.test.empty() ? path.filename().string() : trial.test), xml_text(trial.path), trial.seconds);
    if (trial.status() == Status::passed) return start + "/>\n";
    return fmt::format("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", start,
                       trial.status() == Status::failed ? "failure" : "error", xml_text(headline_of(trial).message),
                       xml_text(render_problems(trial, false)));
}

std::string percent_encoded(std::string_view text, std::string_view special) {
    std::string encoded;
    for (const char byte : text) {
        const bool plain = special.find(byte) == std::string_view::npos;
        encoded += plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<int>(byte));
    }
    return encoded;
}

}  // namespace

std::string render_junit(const Suite& suite) {
    std::string xml = fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"cbp-sim\" {}>\n",
                                  tally_attributes(suite.trials));
    for (const Trials file : by_file(suite.trials)) {
        xml += fmt::format("  <testsuite name=\"{}\" {}>\n", xml_text(file[0].path), tally_attributes(file));
        for (const Trial& trial : file) xml += test_case_xml(trial);
        xml += "  </testsuite>\n";
    }
    return xml + "</testsuites>\n";
}

std::string render_annotations(const Suite& suite, const std::string& workspace) {
    constexpr std::string_view in_message = "%\r\n";
    constexpr std::string_view in_property = "%\r\n:,";
    std::string text;
    for (const Trials file : by_file(suite.trials)) {
        const Trial* first = nullptr;
        std::string message;
        for (const Trial& trial : file) {
            if (trial.status() == Status::passed) continue;
            message +=
                first == nullptr ? render_problems(trial, false) : fmt::format("also failed: {}\n", trial.label());
            if (first == nullptr) first = &trial;
        }
        if (first == nullptr) continue;
        message.pop_back();

        Problem where = headline_of(*first);
        std::error_code error;
        if (!std::filesystem::is_regular_file(where.file, error)) where = {.file = first->path, .line = 1, .column = 1};
        const std::string path = std::filesystem::proximate(where.file, workspace, error);
        text += fmt::format("::error file={},line={},col={},title={}::{}\n", percent_encoded(path, in_property),
                            where.line, where.column, percent_encoded(first->label(), in_property),
                            percent_encoded(message, in_message));
    }
    return text;
}

}  // namespace cbp::verify
