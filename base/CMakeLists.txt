ocfkit_layer(base PUBLIC fmt::fmt)

# For programs that run at every monitor. An empty program starts in 1.9 ms with the shared C++ library, and in
# 0.9 ms without.
add_library(ocfkit_quick_start OBJECT quick_start/formatting.cpp quick_start/wrapped.cpp)
target_link_libraries(ocfkit_quick_start PRIVATE fmt::fmt)
if(NOT OCFKIT_SANITIZE)
    set(wrapped fmod pow fegetround fesetround _ZNSt8ios_base4InitC1Ev _ZNSt8ios_base4InitD1Ev)
    list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
    target_link_options(ocfkit_quick_start INTERFACE -static-libstdc++ -static-libgcc
                                                     LINKER:--as-needed,--gc-sections,-z,now ${wrapped})
endif()
