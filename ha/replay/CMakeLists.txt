ocfkit_layer(ha_replay PRIVATE ocfkit::ha_core)
