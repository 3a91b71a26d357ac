set(OCFKIT_UNIT_PER_FOLDER ON)
ocfkit_layer(ha_sim PUBLIC ocfkit::ha_core ocfkit::lint)
ocfkit_embed(ha_sim random_parts data/*.txt)
