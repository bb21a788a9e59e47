add_executable(foldsight-matmul-tuner tuner/adviser.cpp tuner/kernel.cpp tuner/main.cpp)
compile_by_folder(foldsight-matmul-tuner)
find_package(nlohmann_json 3.11 REQUIRED)
target_link_libraries(foldsight-matmul-tuner
    PRIVATE foldsight_settings foldsight_cpu_level foldsight_cpu_check nlohmann_json::nlohmann_json)

# Unoptimised and under a sanitizer, a trial would take seconds.
target_compile_options(foldsight-matmul-tuner PRIVATE $<$<CONFIG:Debug>:-O2>)
