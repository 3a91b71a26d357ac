add_library(ocfkit_cli STATIC common/options.cpp common/terminal.cpp)
target_include_directories(ocfkit_cli PUBLIC .)
target_compile_definitions(ocfkit_cli PUBLIC OCFKIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(ocfkit_cli PUBLIC ocfkit::base)

file(GLOB sources CONFIGURE_DEPENDS run/*.cpp)
add_executable(ocf-run ${sources})
target_link_libraries(ocf-run PRIVATE ocfkit_cli ocfkit::lint ocfkit::runtime nlohmann_json::nlohmann_json)

file(GLOB sources CONFIGURE_DEPENDS lint/*.cpp)
add_executable(ocf-lint ${sources})
target_link_libraries(ocf-lint PRIVATE ocfkit_cli ocfkit::lint ocfkit::runtime)

if(OCFKIT_HA)
    file(GLOB sources CONFIGURE_DEPENDS ha/*.cpp)
    add_executable(ocf-ha ${sources})
    target_link_libraries(ocf-ha PRIVATE ocfkit_cli ocfkit::ha_daemon ocfkit::ha_replay ocfkit::ha_sim
                                         nlohmann_json::nlohmann_json)
endif()
