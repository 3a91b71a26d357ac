file(GLOB agents CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ocfkit/*)
foreach(agent IN LISTS agents)
    configure_file(${agent} ${PROJECT_BINARY_DIR}/ocf/resource.d/${agent} COPYONLY)
endforeach()

find_library(MOUNT_LIBRARY mount REQUIRED)
add_executable(ocfkit_mount)
ocfkit_sources(ocfkit_mount mount)
ocfkit_embed(mount metadata mount/metadata.xml)
target_link_libraries(ocfkit_mount PRIVATE ocfkit::schema ocfkit_quick_start ${MOUNT_LIBRARY})
set_target_properties(ocfkit_mount PROPERTIES
    OUTPUT_NAME mount
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/ocf/resource.d/ocfkit)

# The program behind every systemd:UNIT. It alone loads libsystemd, so no other action pays for that.
find_library(SYSTEMD_LIBRARY systemd REQUIRED)
add_executable(ocfkit_systemd_unit)
ocfkit_sources(ocfkit_systemd_unit systemd)
target_link_libraries(ocfkit_systemd_unit PRIVATE ocfkit::profiles ocfkit_quick_start ${SYSTEMD_LIBRARY})
set_target_properties(ocfkit_systemd_unit PROPERTIES
    OUTPUT_NAME systemd-unit
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/ocf/lib/ocfkit)
