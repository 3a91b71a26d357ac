# unity
find_package(SQLite3 REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
find_package(CURL 7.87 REQUIRED)

ocfkit_layer(ha_store PUBLIC ocfkit::ha_core ocfkit::lint
             PRIVATE ocfkit::runtime nlohmann_json::nlohmann_json SQLite::SQLite3 ZLIB::ZLIB
                     Threads::Threads CURL::libcurl OpenSSL::Crypto)
