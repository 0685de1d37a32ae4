find_package(hwy REQUIRED)

cbp_library(vm PUBLIC cbp_store PRIVATE hwy::hwy)
