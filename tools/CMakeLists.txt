ocfkit_layer(tools PUBLIC ocfkit::lint ocfkit::runtime)
