ocfkit_layer(config PUBLIC ocfkit::schema)
