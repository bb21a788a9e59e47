find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(EXPAT REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 3.31 REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_library(XLSXWRITER_LIBRARY xlsxwriter REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(BOOST_MATH_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)

# Eigen is unusably slow without the optimiser. On a CPU with AVX-512 it makes GCC 12 warn about its own header
# (bug 105593).
set(eigen_options $<$<CONFIG:Debug>:-O1>
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized> $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized>)
# The tensor code relies on loops being vectorised in every kind of build. No flag here changes a result.
set(tensor_options ${eigen_options} -O3 -fno-math-errno -fno-trapping-math)
# Before 1.0, any minor release may change the layout of the core's types.
set(library_versions VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_subdirectory(tensor/kernels)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/core/tensor/kernels/")
add_library(foldsight_core SHARED ${sources})
set_target_properties(foldsight_core PROPERTIES ${library_versions})
compile_by_folder(foldsight_core)
target_link_libraries(foldsight_core
    PUBLIC foldsight_settings fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
    PRIVATE foldsight_xgboost Eigen3::Eigen simdjson::simdjson SQLite::SQLite3 tomlplusplus::tomlplusplus ZLIB::ZLIB ${CSV_LIBRARY}
        ${UTF8PROC_LIBRARY} ${XXHASH_LIBRARY} foldsight_parquet EXPAT::EXPAT LibArchive::LibArchive
        ${XLSXWRITER_LIBRARY} foldsight_cpu_level foldsight_kernels)
# Otherwise a program's unoptimised copy of a template would stand in for the library's own.
target_link_options(foldsight_core PRIVATE LINKER:-Bsymbolic-functions)
target_include_directories(foldsight_core SYSTEM PRIVATE ${BOOST_MATH_INCLUDE_DIR})
# An optimised build spends its time in the optimiser, and without these ccache can share its objects between presets.
if(CMAKE_BUILD_TYPE STREQUAL Debug)
    target_precompile_headers(foldsight_core PRIVATE
        <algorithm> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional> <span> <stop_token> <string>
        <unordered_map> <variant> <vector>)
endif()

set_source_files_properties(tuning/declared/space_file.cpp PROPERTIES
    COMPILE_DEFINITIONS "TOML_HEADER_ONLY=0;TOML_SHARED_LIB=1")

# These folders arrange what the others compute, so optimising them further would only slow the build. The option is set
# on their units, since a source with one of its own would be compiled apart.
foreach(folder IN ITEMS cluster lessons report search settings study)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/foldsight_core.dir/Unity/unity_${folder}_cxx.cxx
        PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endforeach()

# Boost.Math is slow to compile.
set_source_files_properties(metrics/statistics.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set_source_files_properties(models/gp/gaussian_process.cpp models/linear/solver.cpp PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "${eigen_options}")
set_source_files_properties(tensor/rules.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "${tensor_options}")
