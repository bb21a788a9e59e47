# Most parsers need neither XGBoost nor the rest of the core, so the targets get a small library of their own.
# Only the documents need all of it.

find_package(EXPAT REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)

set(core ${PROJECT_SOURCE_DIR}/core)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${core}/base/*.cpp ${core}/data/*.cpp ${core}/io/*.cpp
    ${core}/tuning/declared/*.cpp)
foreach(name IN ITEMS live/result_line range space trials vocabulary)
    list(APPEND sources ${core}/tuning/${name}.cpp)
endforeach()
add_library(foldsight_parsers STATIC ${sources} harness.cpp)
compile_by_folder(foldsight_parsers)
target_compile_options(foldsight_parsers PRIVATE -O1)
target_compile_definitions(foldsight_parsers PRIVATE TOML_HEADER_ONLY=0 TOML_SHARED_LIB=1) # As in core.
target_link_libraries(foldsight_parsers
    PUBLIC foldsight_settings fmt::fmt
    PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson EXPAT::EXPAT LibArchive::LibArchive SQLite::SQLite3
        tomlplusplus::tomlplusplus ZLIB::ZLIB ${CSV_LIBRARY} ${UTF8PROC_LIBRARY} ${XLSXWRITER_LIBRARY} ${XXHASH_LIBRARY})

# Each fuzz_NAME.cpp is the program fuzz_NAME. The script `run` names its seeds.
file(GLOB targets CONFIGURE_DEPENDS fuzz_*.cpp)
foreach(source IN LISTS targets)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    if(name STREQUAL fuzz_documents)
        target_link_libraries(${name} PRIVATE foldsight_core SQLite::SQLite3)
    else()
        target_link_libraries(${name} PRIVATE foldsight_parsers)
    endif()
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
