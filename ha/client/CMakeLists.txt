ocfkit_layer(ha_client PUBLIC ocfkit::ha_store PRIVATE nlohmann_json::nlohmann_json)
ocfkit_optimise_less(ocfkit_ha_client)
