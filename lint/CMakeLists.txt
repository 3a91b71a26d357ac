set(OCFKIT_UNIT_PER_FOLDER ON)
ocfkit_layer(lint PUBLIC ocfkit::config ocfkit::profiles PRIVATE nlohmann_json::nlohmann_json)
