# unity
ocfkit_layer(base PUBLIC fmt::fmt)
