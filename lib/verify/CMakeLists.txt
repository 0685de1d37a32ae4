cbp_library(verify PUBLIC cbp_engine)
