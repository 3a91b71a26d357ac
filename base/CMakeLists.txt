ocfkit_layer(base PUBLIC fmt::fmt)

# For programs that run at every monitor. An empty program starts in 1.9 ms with the shared C++ library, and in
# 0.9 ms without.
add_library(ocfkit_quick_start OBJECT quick_start/formatting.cpp quick_start/maths.cpp)
target_link_libraries(ocfkit_quick_start PRIVATE fmt::fmt)
if(NOT OCFKIT_SANITIZE)
    target_link_options(ocfkit_quick_start INTERFACE -static-libstdc++ -static-libgcc
                        LINKER:--as-needed,--gc-sections,-z,now,--wrap=fmod,--wrap=pow)
endif()
