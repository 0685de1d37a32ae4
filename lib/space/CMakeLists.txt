find_package(nlohmann_json REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(tinyobjloader REQUIRED)

cbp_library(space
    PUBLIC cbp_base
    PRIVATE nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF tinyobjloader::tinyobjloader_double)
