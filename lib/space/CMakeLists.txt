cbp_library(space PUBLIC cbp_base)
