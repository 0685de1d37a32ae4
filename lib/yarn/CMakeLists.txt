cbp_library(yarn PUBLIC cbp_model cbp_trace)
