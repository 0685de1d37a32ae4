find_package(TBB REQUIRED)

cbp_library(sim PUBLIC cbp_vm cbp_trace PRIVATE TBB::tbb)
