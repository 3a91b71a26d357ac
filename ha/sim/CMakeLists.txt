ocfkit_layer(ha_sim PUBLIC ocfkit::ha_core)
