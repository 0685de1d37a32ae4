find_package(GTest REQUIRED)

add_subdirectory(support)
add_subdirectory(cli)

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
