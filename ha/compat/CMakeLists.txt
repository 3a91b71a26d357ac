ocfkit_layer(ha_compat PUBLIC ocfkit::base PRIVATE pugixml::static)
