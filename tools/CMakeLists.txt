ocfkit_layer(tools PUBLIC ocfkit::lint ocfkit::runtime PRIVATE nlohmann_json::nlohmann_json)
ocfkit_optimise_less(ocfkit_tools)
