# unity
ocfkit_layer(ha_daemon PUBLIC ocfkit::ha_store ocfkit::lint PRIVATE ocfkit::runtime Threads::Threads)
