# A project that uses the library: an installed one, or with -DCBP_GIT_URL=... one that it fetches and builds.
cmake_minimum_required(VERSION 3.22)
project(cbp-examples LANGUAGES C CXX)

if(CBP_GIT_URL)
    set(CBP_GIT_TAG main CACHE STRING "The commit to build")
    include(FetchContent)
    FetchContent_Declare(cbp GIT_REPOSITORY ${CBP_GIT_URL} GIT_TAG ${CBP_GIT_TAG})
    FetchContent_MakeAvailable(cbp)
elseif(NOT TARGET cbp::cbp)
    find_package(cbp 0.1 REQUIRED)
endif()

add_executable(game_loop game_loop.cpp)
target_link_libraries(game_loop PRIVATE cbp::cbp)

add_executable(print_trace print_trace.c)
target_link_libraries(print_trace PRIVATE cbp::cbp)
