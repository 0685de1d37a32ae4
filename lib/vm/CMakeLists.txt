find_package(hwy REQUIRED)

cbp_library(vm PUBLIC cbp_store)
# Only Highway's headers are used.
target_include_directories(cbp_vm SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(cbp_vm PRIVATE $<$<CONFIG:Release>:-O3>)
# Nothing reads the floating-point flags, and keeping them exact would put branches and calls in the loops.
target_compile_options(cbp_vm PRIVATE -fno-trapping-math)
