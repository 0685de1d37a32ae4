// What all simulations of one Scenario share.
#pragma once

#include "api/fields.hpp"
#include "api/fragments.hpp"
#include "api/loading.hpp"

namespace cbp::api {

// The host's code, in the order of compile::Options::hosted.
using Hosted = std::variant<Reaction, Function, Component>;

class Loaded {
public:
    // Compiles it, or throws.
    Loaded(const ReadFiles& read, const LoadOptions& options);

    const bool sealed;
    const bool explains;
    const std::string test;
    const std::vector<std::string> overridden;  // params and cells
    std::vector<Hosted> hosted;
    std::shared_ptr<const engine::Compiled> compiled;
    std::vector<Golden> goldens;
    std::vector<CoveragePoint> coverage_points;
    std::vector<Id> probes;  // of the first so many of those points; the others have no code

    bool is_stale() const { return log_->has_changed(files_); }

    // These throw if it is sealed.
    void require_open() const;
    const compile::Compilation& opened() const;
    const Fields& fields(Id table) const;
    Fragments& fragments() const;

private:
    void list_goldens();
    void list_coverage_points();

    std::shared_ptr<const FileLog> log_;
    FileLog::Hashes files_;
    std::vector<Fields> fields_;
    mutable std::optional<Fragments> fragments_;
};

// host_check.cpp
// The `components` that a scenario must be given, as it does not declare these. Empty if it declares them all.
std::string missing_components(const Host& host, const model::Scenario& scenario);
// The part of the host's code that the scenario declares.
std::vector<Hosted> hosted_by(const Host& host, const model::Scenario& scenario);
const std::string& name_of(const Hosted& code);
// Throws if it does not fit the declarations.
void check_hosted(const Loaded& loaded);

}  // namespace cbp::api
