ocfkit_layer(schema PUBLIC ocfkit::base pugixml::static PRIVATE LibXml2::LibXml2)
ocfkit_embed(schema grammars *.rng)
