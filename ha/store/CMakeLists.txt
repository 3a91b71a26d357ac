# unity
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(CURL 7.87 REQUIRED)

ocfkit_layer(ha_store PUBLIC ocfkit::ha_core ocfkit::lint
             PRIVATE ocfkit::runtime nlohmann_json::nlohmann_json SQLite::SQLite3 ZLIB::ZLIB
                     Threads::Threads ${CMAKE_DL_LIBS})

# libcurl is loaded on first use, so only its headers are needed here.
target_include_directories(ocfkit_ha_store SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
