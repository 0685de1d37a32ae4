// What all simulations of one Scenario share.
#pragma once

#include "api/fields.hpp"
#include "api/fragments.hpp"
#include "cbp/scenario.hpp"

namespace cbp::api {

// The host's code, in the order of compile::Options::hosted.
using Hosted = std::variant<Reaction, Function, Component>;

struct Loaded {
    Loaded(std::shared_ptr<const engine::Compiled> from, const LoadOptions& options, std::vector<Hosted> code);

    std::shared_ptr<const engine::Compiled> compiled;
    ReadFile read_file;
    std::map<std::string, std::size_t> files;  // that it was made from, with the hash of each
    std::string test;
    std::vector<std::string> overridden;  // params and cells
    std::vector<Hosted> hosted;
    std::vector<Fields> fields;  // by table
    mutable Fragments fragments;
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
