ocfkit_layer(profiles PUBLIC ocfkit::schema)
ocfkit_embed(profiles overlays overlays/*.xml)
ocfkit_embed(profiles catalogue catalogue/*.xml)
