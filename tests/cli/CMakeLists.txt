# Debian's python3-* packages serve only the system's interpreter, which need not come first on PATH.
find_program(CBP_PYTHON python3 HINTS /usr/bin REQUIRED)

# The caps on time and memory are those that an optimised program must keep to.
set(uncapped $<NOT:$<CONFIG:Release>>)
if(CBP_SANITIZE)
    set(uncapped 1)
endif()

# One test for each file, so that ctest can run them side by side.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
    cmake_path(GET file STEM module)
    string(REGEX REPLACE "^test_" "cli_" name ${module})
    add_test(NAME ${name} COMMAND ${CBP_PYTHON} -B -m unittest ${module} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "CBP_SIM=$<TARGET_FILE:cbp-sim>;CBP_UNCAPPED=${uncapped}")
endforeach()
