cmake_minimum_required(VERSION 3.22)
project(cbp-sim VERSION 0.1.0 LANGUAGES CXX)

option(CBP_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CBP_WERROR "Treat compiler warnings as errors" OFF)
set(CBP_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
# Only the interpreter gains from -O3, and it asks for it.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Fusing a multiply with an add changes results from one CPU to the next.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # These misfire inside std::string and fmt once they are inlined.
    add_compile_options(-Wno-restrict -Wno-stringop-overflow -Wno-maybe-uninitialized)
elseif(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    # It finds a deprecated call inside libstdc++ 12's own stable_sort.
    add_compile_options(-Wno-deprecated-declarations)
endif()
if(CBP_WERROR)
    add_compile_options(-Werror)
endif()
if(CBP_SANITIZE)
    add_compile_options(-fsanitize=${CBP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${CBP_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)

add_subdirectory(lib)
add_subdirectory(app)
if(CBP_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
    include(scripts/cmake/install.cmake)
endif()
