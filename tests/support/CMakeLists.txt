file(GLOB sources CONFIGURE_DEPENDS *_generator.cpp generator/*.cpp)
add_library(scenario_generator STATIC ${sources})
target_include_directories(scenario_generator PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(scenario_generator PRIVATE cbp_base)
# Optimising it takes longer than running it.
target_compile_options(scenario_generator PRIVATE -O0)
