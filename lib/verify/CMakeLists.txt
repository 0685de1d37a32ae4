find_package(TBB REQUIRED)
find_package(utf8cpp REQUIRED)

cbp_library(verify
    PUBLIC cbp_engine
    PRIVATE cbp_yarn TBB::tbb $<IF:$<TARGET_EXISTS:utf8cpp::utf8cpp>,utf8cpp::utf8cpp,utf8cpp>)
