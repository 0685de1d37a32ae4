find_package(yaml-cpp REQUIRED)

add_executable(bench_load load.cpp)
target_link_libraries(bench_load PRIVATE cbp_model $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
set_target_properties(bench_load PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
