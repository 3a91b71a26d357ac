ocfkit_layer(schema PUBLIC ocfkit::base pugixml::static PRIVATE ${CMAKE_DL_LIBS})
ocfkit_embed(schema grammars *.rng)

# libxml2 is loaded on first use, under the name that the linker would have recorded.
file(REAL_PATH ${LIBXML2_LIBRARY} library)
string(REGEX MATCH "libxml2\\.so\\.[0-9]+" soname ${library})
target_include_directories(ocfkit_schema SYSTEM PRIVATE ${LIBXML2_INCLUDE_DIRS})
target_compile_definitions(ocfkit_schema PRIVATE OCFKIT_LIBXML2="${soname}")
