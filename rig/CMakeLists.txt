# It stays out of bin/, where it could be taken for a program to use.
add_executable(ocf-ha-unfenced)
ocfkit_sources(ocf-ha-unfenced unfenced)
target_link_libraries(ocf-ha-unfenced PRIVATE ocfkit::ha_daemon)
set_target_properties(ocf-ha-unfenced PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(ocf-ha-unfenced ocf-ha-compat)
file(CREATE_LINK ../bin/ocf-ha-compat ${CMAKE_CURRENT_BINARY_DIR}/ocf-ha-compat SYMBOLIC)
