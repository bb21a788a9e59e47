# foldsight_settings carries what every target is compiled and linked with.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The build tree has the shape of an installation: programs in bin, private libraries in lib/foldsight.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/foldsight)
set(CMAKE_BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
    # Without the first setting ccache passes over every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE_PROGRAM})
endif()

# Most of a file's compile time goes into headers, so the sources of one folder and its subfolders are compiled as one
# unit. Their private names must therefore differ. A source with options of its own stays apart.
function(compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${FOLDSIGHT_UNITY} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
        cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        string(REGEX REPLACE "^[^/]+/([^/]+)/.*" "\\1" group ${path})
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${group}")
    endforeach()
endfunction()

add_library(foldsight_settings INTERFACE)
target_include_directories(foldsight_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(foldsight_settings INTERFACE FOLDSIGHT_VERSION="${PROJECT_VERSION}")
target_compile_options(foldsight_settings INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual
    -Wno-missing-field-initializers # Designated initialisers leave out the fields that keep their defaults.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-missing-braces>
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage> # GCC takes the sources of a folder's unit for headers.
    -ffp-contract=off # A sum comes out the same with and without fused multiply-add.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -fno-semantic-interposition> # GCC 12 bug 105329, on std::string.
    $<$<BOOL:${FOLDSIGHT_WERROR}>:-Werror>
    $<$<BOOL:${FOLDSIGHT_FUZZ}>:-fsanitize=fuzzer-no-link>)

if(FOLDSIGHT_SANITIZE)
    target_compile_options(foldsight_settings INTERFACE
        -fsanitize=${FOLDSIGHT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(foldsight_settings INTERFACE -fsanitize=${FOLDSIGHT_SANITIZE})
endif()
