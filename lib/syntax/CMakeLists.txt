find_package(yaml-cpp REQUIRED)
find_package(utf8cpp REQUIRED)

# Newer releases of both put their targets in a namespace.
cbp_library(syntax
    PUBLIC cbp_base
    PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>
            $<IF:$<TARGET_EXISTS:utf8cpp::utf8cpp>,utf8cpp::utf8cpp,utf8cpp>)
