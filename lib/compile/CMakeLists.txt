cbp_library(compile PUBLIC cbp_model cbp_program)
