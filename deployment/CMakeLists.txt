ocfkit_layer(deployment PUBLIC ocfkit::base)
