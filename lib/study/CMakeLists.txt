find_package(Eigen3 REQUIRED)
find_package(Threads REQUIRED)

cbp_library(study PUBLIC cbp_engine cbp_verify PRIVATE Eigen3::Eigen Threads::Threads ${CMAKE_DL_LIBS})
if(TARGET cbp_mpi)
    add_dependencies(cbp_study cbp_mpi)
endif()
