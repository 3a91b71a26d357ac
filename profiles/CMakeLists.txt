ocfkit_layer(profiles PUBLIC ocfkit::schema)
ocfkit_embed(profiles overlays overlays/*.xml)
ocfkit_embed(profiles catalogue catalogue/*.xml)
ocfkit_embed(profiles fence_agents fence-agents.txt)
