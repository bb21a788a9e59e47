# The parsers need neither XGBoost nor the rest of the core, so the targets get a small library of their own.
set_target_properties(foldsight_core PROPERTIES EXCLUDE_FROM_ALL ON)

find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)

set(core ${PROJECT_SOURCE_DIR}/core)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${core}/io/*.cpp)
foreach(name IN ITEMS base/atomic_file base/error base/parallel base/sheet base/text
        data/checks data/column data/dataset data/merge data/profile data/speeds data/table)
    list(APPEND sources ${core}/${name}.cpp)
endforeach()
add_library(foldsight_parsers STATIC ${sources} harness.cpp)
target_link_libraries(foldsight_parsers
    PUBLIC foldsight_settings
    PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson ZLIB::ZLIB ${CSV_LIBRARY})

# Each fuzz_NAME.cpp is the program fuzz_NAME, whose seeds are in tests/io/fixtures/NAME.
file(GLOB targets CONFIGURE_DEPENDS fuzz_*.cpp)
foreach(source IN LISTS targets)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE foldsight_parsers)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
