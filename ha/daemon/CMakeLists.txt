find_package(PkgConfig REQUIRED)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.74)
pkg_check_modules(systemd REQUIRED IMPORTED_TARGET libsystemd)

ocfkit_layer(ha_daemon PUBLIC ocfkit::ha_compat ocfkit::ha_store ocfkit::lint
             PRIVATE ocfkit::runtime PkgConfig::microhttpd PkgConfig::systemd Threads::Threads)
ocfkit_optimise_less(ocfkit_ha_daemon)
