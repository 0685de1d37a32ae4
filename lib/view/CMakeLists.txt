find_package(nlohmann_json REQUIRED)
find_package(utf8cpp REQUIRED)

# The page's sources become string literals, so building needs no tool for them.
file(GLOB shared RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/page CONFIGURE_DEPENDS page/*.js page/*.css page/*.html)
file(GLOB own RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/page CONFIGURE_DEPENDS page/*/*.js page/*/*.css page/*/*.html)
set(assets "")
foreach(path ${shared} ${own})
    file(READ page/${path} content)
    string(APPEND assets "{\"${path}\", R\"asset(${content})asset\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${path})
endforeach()
file(CONFIGURE OUTPUT assets.inc CONTENT "@assets@" @ONLY)

cbp_library(view
    PUBLIC cbp_api cbp_study cbp_verify
    PRIVATE nlohmann_json::nlohmann_json $<IF:$<TARGET_EXISTS:utf8cpp::utf8cpp>,utf8cpp::utf8cpp,utf8cpp>)
target_include_directories(cbp_view PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
