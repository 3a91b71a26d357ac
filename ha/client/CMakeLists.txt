ocfkit_layer(ha_client PUBLIC ocfkit::ha_store PRIVATE nlohmann_json::nlohmann_json)
