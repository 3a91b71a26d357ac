ocfkit_layer(ha_replay PUBLIC ocfkit::base PRIVATE ocfkit::ha_sim ocfkit::config)
