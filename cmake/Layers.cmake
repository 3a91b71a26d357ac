# One library for each code folder. It sees the headers of the layers that it names, and no others.
function(ocfkit_layer name)
    cmake_parse_arguments(LAYER "" "" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS src/*.cpp src/*/*.cpp rules/*.cpp)
    add_library(ocfkit_${name} STATIC ${sources})
    add_library(ocfkit::${name} ALIAS ocfkit_${name})
    target_include_directories(ocfkit_${name} PUBLIC include PRIVATE src)
    target_compile_features(ocfkit_${name} PUBLIC cxx_std_20)
    target_link_libraries(ocfkit_${name} PUBLIC ${LAYER_PUBLIC} PRIVATE ${LAYER_PRIVATE})
endfunction()

# Compiles data files into a layer, as `std::span<const EmbeddedFile> ocfkit::embedded::<function>()`.
function(ocfkit_embed layer function)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Embed.cmake)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DOUTPUT=${output} "-DFILES=${files}" -P ${script}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        DEPENDS ${files} ${script}
        COMMENT "Embedding ${function}"
        VERBATIM)
    set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
    target_sources(ocfkit_${layer} PRIVATE ${output})
endfunction()
