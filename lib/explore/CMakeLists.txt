pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

cbp_library(explore PUBLIC cbp_engine cbp_verify PRIVATE PkgConfig::xxhash)
