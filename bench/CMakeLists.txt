add_executable(bench-executor executor.cpp)
target_link_libraries(bench-executor PRIVATE ocfkit::runtime)
add_dependencies(bench-executor ocf-run)

if(OCFKIT_HA)
    add_executable(bench-placement placement.cpp)
    target_link_libraries(bench-placement PRIVATE ocfkit::ha_store)
endif()
