file(GLOB agents CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ocfkit/*)
foreach(agent IN LISTS agents)
    configure_file(${agent} ${PROJECT_BINARY_DIR}/ocf/resource.d/${agent} COPYONLY)
endforeach()
