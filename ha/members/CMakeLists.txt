find_package(CURL 7.87 REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.74)

ocfkit_layer(ha_members PUBLIC ocfkit::ha_store
             PRIVATE ocfkit::ha_client ocfkit::ha_daemon ocfkit::runtime nlohmann_json::nlohmann_json CURL::libcurl OpenSSL::Crypto
                     PkgConfig::microhttpd Threads::Threads)
ocfkit_optimise_less(ocfkit_ha_members)
