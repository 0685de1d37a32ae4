# Optional: without MPI, or with -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON, `sweep` and `tune` keep to one machine.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
    add_library(cbp_mpi MODULE transport.cpp)
    target_include_directories(cbp_mpi PRIVATE ${PROJECT_SOURCE_DIR}/lib)
    target_link_libraries(cbp_mpi PRIVATE MPI::MPI_CXX)
    # The program looks for it in its own folder.
    set_target_properties(cbp_mpi PROPERTIES
        PREFIX "" OUTPUT_NAME cbp-sim-mpi LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
