find_package(doctest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${sources})
target_link_libraries(unit-tests PRIVATE doctest::doctest ocfkit::lint ocfkit::runtime)
target_include_directories(unit-tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(unit-tests PRIVATE -O0) # they take longer to optimise than to run
target_compile_definitions(unit-tests PRIVATE OCFKIT_SOURCE="${PROJECT_SOURCE_DIR}"
                                              OCFKIT_BUILD="${PROJECT_BINARY_DIR}")
list(FILTER sources INCLUDE REGEX _test.cpp$)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME unit/${name} COMMAND unit-tests --source-file=*/${name}.cpp)
    set_tests_properties(unit/${name} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 " TIMEOUT 300)
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE "\\.py$" "" name ${script})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m support ${script}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT OCFKIT_BUILD=${PROJECT_BINARY_DIR}
                                            SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()

# Without libFuzzer the targets are only compiled, so that they keep up with the code.
if(OCFKIT_FUZZ)
    add_executable(fuzz fuzz/targets.cpp)
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
else()
    add_library(fuzz OBJECT fuzz/targets.cpp)
    target_compile_options(fuzz PRIVATE -O0)
endif()
target_link_libraries(fuzz PRIVATE ocfkit::lint)
