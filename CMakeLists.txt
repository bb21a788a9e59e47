cmake_minimum_required(VERSION 3.25)
project(Foldsight VERSION 0.1.0 LANGUAGES CXX)

option(FOLDSIGHT_UNITY "Compile the sources of each folder as one unit" ON)
option(FOLDSIGHT_WERROR "Treat compiler warnings as errors" OFF)
option(FOLDSIGHT_FUZZ "Build the libFuzzer targets in place of the programs (needs Clang)" OFF)
set(FOLDSIGHT_X86_LEVEL 1 CACHE STRING "The x86-64 level to build for: 1 to 4, or auto for the highest of this CPU")
set(FOLDSIGHT_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

include(packaging/cmake/BuildSettings.cmake)
include(packaging/cmake/CpuLevel.cmake)
include(packaging/cmake/Parquet.cmake)
include(packaging/cmake/XGBoost.cmake)

find_package(fmt 9 REQUIRED)
add_subdirectory(core)
if(FOLDSIGHT_FUZZ)
    add_subdirectory(tests/fuzz)
    return()
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Concurrent Svg PrintSupport Test)
add_subdirectory(resources)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(packaging)

enable_testing()
add_subdirectory(tests)
