find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# The work is done in core, so optimising would only slow the build.
add_compile_options(-O0)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(foldsight_cli STATIC ${sources})
compile_by_folder(foldsight_cli)
# Unoptimised, CLI11 adds 15 ms to every start.
set_source_files_properties(cli/arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(foldsight_cli PUBLIC foldsight_core PRIVATE CLI11::CLI11)

add_executable(foldsight main.cpp)
target_link_libraries(foldsight PRIVATE foldsight_cli foldsight_ui foldsight_cpu_check)

add_custom_target(programs DEPENDS foldsight foldsight-matmul-tuner)
add_subdirectory(mpi)
