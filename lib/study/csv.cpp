#include "study/csv.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace cbp::study {
namespace {

// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
void append_text(std::string& line, std::string_view text) {
    const bool like_formula = text.find_first_of("=+-@\t\r") == 0;
    const bool quoted = text.find_first_of(",\"\r\n") != std::string_view::npos;
    if (quoted) line += '"';
    if (like_formula) line += '\'';
    for (const char letter : text) line.append(letter == '"' ? 2 : 1, letter);
    if (quoted) line += '"';
}

}  // namespace

CsvWriter::CsvWriter(const std::string& path, const Subject& subject, const Settings& params)
    : file_(path), subject_(subject) {
    std::vector<std::string> names{"seed", "status"};
    const auto add_name = [&](const std::string& name, const char* prefix) {
        names.push_back(std::ranges::count(names, name) == 0 ? name : prefix + name);
    };
    for (const Setting& setting : subject.with_population(params, 0)) add_name(setting.name, "param.");
    for (const Column& column : subject.columns()) add_name(column.name, "metric.");
    for (const std::string& name : names) {
        append_text(line_, name);
        line_ += &name == &names.back() ? '\n' : ',';
    }
    file_.write(line_);
}

void CsvWriter::add(const Record& record, const Settings& params) {
    line_ = std::to_string(record.seed);
    line_ += record.stopped() ? ",error" : record.trouble != 0 ? ",failed" : ",ok";
    for (const Setting& setting : subject_.with_population(params, record.seed)) {
        line_ += ',';
        setting.number ? append_number(line_, *setting.number) : append_text(line_, setting.text);
    }
    for (std::size_t column = 0; column < record.values.size(); ++column) {
        const double value = record.values[column];
        line_ += ',';
        if (std::isnan(value)) continue;
        switch (subject_.columns()[column].kind) {
        case Column::Kind::number: append_number(line_, value); break;
        case Column::Kind::boolean: line_ += value != 0 ? "true" : "false"; break;
        case Column::Kind::text: append_text(line_, record.text(column)); break;
        }
    }
    line_ += '\n';
    file_.write(line_);
}

}  // namespace cbp::study
