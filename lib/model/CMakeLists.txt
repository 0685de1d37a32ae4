find_package(nlohmann_json REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

file(READ builtins.yaml builtins)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS builtins.yaml)
file(CONFIGURE OUTPUT builtins.inc CONTENT "R\"yaml(@builtins@)yaml\"\n" @ONLY)

cbp_library(model PUBLIC cbp_syntax PRIVATE nlohmann_json::nlohmann_json PkgConfig::xxhash)
target_include_directories(cbp_model PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
