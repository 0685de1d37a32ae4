pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

cbp_library(store PUBLIC cbp_program PRIVATE PkgConfig::xxhash)
