// The built-in components: builtins.yaml, and what the loader knows of them besides.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/file_set.hpp"

namespace cbp::model {

struct BuiltinInfo {
    std::string_view name;
    Builtin builtin = Builtin::none;
    bool implies_transform = false;
    const keys::Section* keys = &keys::attachment;  // what an entity may give it besides its fields
};

std::span<const BuiltinInfo> builtin_infos();
// For a user's component, one with `Builtin::none`.
BuiltinInfo builtin_info(std::string_view name);

// Whether only the engine sets this field.
bool is_read_only(Builtin builtin, std::string_view field);

std::string_view builtin_source();
// The part of it that these files could refer to. Parsing it all would take longer than loading a small scenario.
std::string builtin_source_for(const FileSet& files);

}  // namespace cbp::model
