find_package(nlohmann_json REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

cbp_library(trace
    PUBLIC cbp_base
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::xxhash PkgConfig::zstd)
