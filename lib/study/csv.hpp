// A row for each run: its seed, params, status and metrics.
#pragma once

#include "base/whole_file.hpp"
#include "study/subject.hpp"

namespace cbp::study {

class CsvWriter {
public:
    // `params` are those of any point.
    CsvWriter(const std::string& path, const Subject& subject, const Settings& params);

    void add(const Record& record, const Settings& params);
    void commit() { file_.commit(); }

private:
    WholeFile file_;
    const Subject& subject_;
    std::string line_;
};

}  // namespace cbp::study
