find_package(hwy REQUIRED)

cbp_library(vm PUBLIC cbp_store PRIVATE hwy::hwy)
target_compile_options(cbp_vm PRIVATE $<$<CONFIG:Release>:-O3>)
