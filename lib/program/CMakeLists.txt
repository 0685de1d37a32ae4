cbp_library(program PUBLIC cbp_base cbp_space)
