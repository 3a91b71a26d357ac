ocfkit_layer(config PUBLIC ocfkit::schema PRIVATE BZip2::BZip2 tomlplusplus::tomlplusplus ${YAML_LIBRARY})
