cbp_library(api PRIVATE cbp_engine cbp_yarn)
target_include_directories(cbp_api PUBLIC include)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS CBP_VERSION="${PROJECT_VERSION}")
# Every event passes through it; see Session::take.
set_source_files_properties(session.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)

# What other projects link: the same objects, showing only the C++ API and the C ABI.
include(GNUInstallDirs)
add_library(cbp SHARED $<TARGET_OBJECTS:cbp_api>)
add_library(cbp::cbp ALIAS cbp)
target_link_libraries(cbp PRIVATE cbp_engine cbp_yarn)
target_link_options(cbp PRIVATE LINKER:--exclude-libs,ALL)
target_compile_features(cbp INTERFACE cxx_std_20)
target_include_directories(cbp INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(cbp PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
