find_package(double-conversion REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)

cbp_library(base
    PUBLIC fmt::fmt
    PRIVATE double-conversion::double-conversion nlohmann_json::nlohmann_json PkgConfig::sleef)
