ocfkit_layer(ha_core PUBLIC ocfkit::deployment PRIVATE ocfkit::schema)
