// How a later layer gives the loader dialogue that is written in Yarn. One importer serves one document.
#pragma once

#include <optional>
#include <string>

#include "model/loader.hpp"

namespace cbp::model {

class Importer {
public:
    virtual ~Importer() = default;

    // The YAML of a scenario that stands in for `path`, or nothing if that is not Yarn.
    virtual std::optional<std::string> scenario_for(const std::string& path, const ReadFile& read_file) const = 0;
    // Reads the files that a dialogue's `yarn` names, once for all builds.
    virtual void read(const YamlNode& files, const ReadFile& read_file, Reader& reader) = 0;
    // Adds the Yarn variables to the loader's `world`.
    virtual Dialogue build(const Name& name, const Fields& fields, Loader& loader) const = 0;
};

}  // namespace cbp::model
