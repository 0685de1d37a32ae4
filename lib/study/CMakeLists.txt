find_package(Threads REQUIRED)

cbp_library(study PUBLIC cbp_verify PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
if(TARGET cbp_mpi)
    add_dependencies(cbp_study cbp_mpi)
endif()
