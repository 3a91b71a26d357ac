ocfkit_layer(ha_daemon PUBLIC ocfkit::ha_store PRIVATE ocfkit::runtime Threads::Threads)
