ocfkit_layer(ha_replay PUBLIC ocfkit::base PRIVATE ocfkit::ha_sim ocfkit::config)
ocfkit_optimise_less(ocfkit_ha_replay)
