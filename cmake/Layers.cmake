# Most of a build's time would go to parsing and instantiating the same headers. So the standard library is
# precompiled once, and the sources of each layer are compiled as one unit. OCFKIT_UNITY=OFF does neither.

# A precompiled header serves only code that is optimised alike, so the product and the tests each have one.
function(ocfkit_precompiled_header name)
    file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp CONTENT "")
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PRIVATE fmt::fmt)
    target_precompile_headers(${name} PRIVATE
        <algorithm> <array> <atomic> <charconv> <chrono> <condition_variable> <deque> <filesystem> <functional>
        <map> <memory> <mutex> <optional> <set> <span> <stdexcept> <string> <string_view> <thread>
        <unordered_map> <unordered_set> <utility> <variant> <vector> <fmt/format.h> ${ARGN})
endfunction()
ocfkit_precompiled_header(ocfkit_precompiled)

function(ocfkit_reuse_header target header)
    if(OCFKIT_UNITY)
        target_precompile_headers(${target} REUSE_FROM ${header})
    endif()
endfunction()

# Gives a target the C++ sources beneath some folders. Within one unit, file-local names must differ.
# A layer that is too large for one unit sets OCFKIT_UNIT_PER_FOLDER.
function(ocfkit_sources target)
    list(TRANSFORM ARGN APPEND /*.cpp)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
    target_sources(${target} PRIVATE ${sources})
    ocfkit_reuse_header(${target} ocfkit_precompiled)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${OCFKIT_UNITY} UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS sources)
        set(unit ${target})
        if(OCFKIT_UNIT_PER_FOLDER)
            cmake_path(GET source PARENT_PATH unit)
        endif()
        # Clang's analyzer looks into the sources that a unit includes only if its name has this word.
        string(MAKE_C_IDENTIFIER UnifiedSource_${unit} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# One library for each code folder. It sees the headers of the layers that it names, and no others.
function(ocfkit_layer name)
    cmake_parse_arguments(LAYER "" "" "PUBLIC;PRIVATE" ${ARGN})
    add_library(ocfkit_${name} STATIC)
    add_library(ocfkit::${name} ALIAS ocfkit_${name})
    ocfkit_sources(ocfkit_${name} src rules)
    target_include_directories(ocfkit_${name} PUBLIC include PRIVATE src)
    target_compile_features(ocfkit_${name} PUBLIC cxx_std_20)
    target_link_libraries(ocfkit_${name} PUBLIC ${LAYER_PUBLIC} PRIVATE ${LAYER_PRIVATE})
endfunction()

# For code whose speed no benchmark depends on. -O1 compiles about a quarter faster than -O2.
function(ocfkit_optimise_less target)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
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
