ocfkit_layer(tools PUBLIC ocfkit::lint ocfkit::runtime)
ocfkit_optimise_less(ocfkit_tools)
