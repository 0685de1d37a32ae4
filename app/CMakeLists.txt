find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cbp-sim ${sources})
target_compile_definitions(cbp-sim PRIVATE CBP_VERSION="${PROJECT_VERSION}")
target_link_libraries(cbp-sim PRIVATE cbp_explore cbp_server cbp_study cbp_verify cbp_view CLI11::CLI11 spdlog::spdlog)
add_executable(cbp::cbp-sim ALIAS cbp-sim)
set_target_properties(cbp-sim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
