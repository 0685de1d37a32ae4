pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

cbp_library(engine PUBLIC cbp_compile cbp_sim PRIVATE cbp_yarn PkgConfig::xxhash)
