ocfkit_layer(ha_core PUBLIC ocfkit::lint)
