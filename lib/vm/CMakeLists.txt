find_package(hwy REQUIRED)

cbp_library(vm PUBLIC cbp_store)
# Only Highway's headers are used.
target_include_directories(cbp_vm SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(cbp_vm PRIVATE $<$<CONFIG:Release>:-O3>)
