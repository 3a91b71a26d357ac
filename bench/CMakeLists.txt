add_executable(bench-executor executor.cpp)
target_link_libraries(bench-executor PRIVATE ocfkit::runtime)
add_dependencies(bench-executor ocf-run)
