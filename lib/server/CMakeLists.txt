find_package(Boost CONFIG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

file(READ schemas.json schemas)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS schemas.json)
file(CONFIGURE OUTPUT schemas.inc CONTENT "R\"json(@schemas@)json\"\n" @ONLY)

# Of the engine, it uses only the public API; and of lib/view, only the live page's data.
cbp_library(server
    PRIVATE cbp_api cbp_base cbp_view
            Boost::headers nlohmann_json::nlohmann_json spdlog::spdlog Threads::Threads ZLIB::ZLIB)
target_include_directories(cbp_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
