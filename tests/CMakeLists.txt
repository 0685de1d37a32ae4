find_package(GTest REQUIRED)

add_subdirectory(support)
add_subdirectory(cli)
# Only scripts/fuzz builds these, under CBP_FUZZ. They are always declared, so that they are linted.
add_subdirectory(fuzz EXCLUDE_FROM_ALL)

# The examples link the shared library, as another project would.
add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples examples)
# A user's -Wextra must find nothing in the public headers.
target_compile_options(game_loop PRIVATE -Wmissing-field-initializers)
add_test(NAME example_game_loop COMMAND game_loop ${PROJECT_SOURCE_DIR}/docs/examples/harbour.yaml)
set_tests_properties(example_game_loop PROPERTIES
    PASS_REGULAR_EXPRESSION "ferry toots.*35 ferry state voyage crossing -> moored.*at 14.5 with 21 fuel")
add_test(NAME example_stand_ins COMMAND cbp-sim run ${PROJECT_SOURCE_DIR}/docs/examples/harbour.yaml --quiet)
add_test(NAME example_print_trace COMMAND sh -c "\"$0\" monkey.yaml | cmp - monkey.trace" $<TARGET_FILE:print_trace>
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/scenarios)

# One test program for each folder that is named after a layer.
file(GLOB folders RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *)
foreach(layer ${folders})
    file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
    if(sources AND TARGET cbp_${layer})
        add_executable(${layer}_tests ${sources})
        target_include_directories(${layer}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
        target_compile_definitions(${layer}_tests PRIVATE CBP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
        # Optimising test bodies takes longer than running them.
        target_compile_options(${layer}_tests PRIVATE -O0)
        target_link_libraries(${layer}_tests PRIVATE cbp_${layer} scenario_generator GTest::gmock_main)
        add_test(NAME ${layer} COMMAND ${layer}_tests --gtest_brief=1)
    endif()
endforeach()

# The scenarios that must pass are tested as a user's would be.
foreach(folder scenarios tests/acceptance/core tests/acceptance/games tests/language/rules)
    cmake_path(GET folder FILENAME name)
    add_test(NAME suite_${name} COMMAND cbp-sim test --quiet ${folder} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
