# Declares the library of the current folder. The arguments go to target_link_libraries.
function(cbp_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(cbp_${name} STATIC ${sources})
    target_include_directories(cbp_${name} PUBLIC ${PROJECT_SOURCE_DIR}/lib)
    target_link_libraries(cbp_${name} ${ARGN})
endfunction()

# A layer links only to those before it.
foreach(layer base space program store trace vm sim syntax model compile engine verify)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt)
        add_subdirectory(${layer})
    endif()
endforeach()
