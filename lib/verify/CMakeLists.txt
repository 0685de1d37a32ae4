find_package(TBB REQUIRED)
find_package(utf8cpp REQUIRED)

# Of the engine, it uses only the public API.
cbp_library(verify
    PUBLIC cbp_api cbp_trace
    PRIVATE TBB::tbb $<IF:$<TARGET_EXISTS:utf8cpp::utf8cpp>,utf8cpp::utf8cpp,utf8cpp>)
# Every event passes through it; see trace_event.
set_source_files_properties(case.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
