find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)
ocfkit_layer(lint PUBLIC ocfkit::config ocfkit::profiles PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(ocfkit_lint SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
