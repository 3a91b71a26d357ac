# Each shared library would slow every start of ocf-run. toml++ is used through its headers alone.
find_library(BZIP2_ARCHIVE NAMES libbz2.a bz2 REQUIRED)
find_library(YAML_ARCHIVE NAMES libyaml.a yaml REQUIRED)
ocfkit_layer(config PUBLIC ocfkit::deployment ocfkit::schema PRIVATE ${BZIP2_ARCHIVE} ${YAML_ARCHIVE})
