set(FOLDSIGHT_TRIALS ${PROJECT_SOURCE_DIR}/../shared/data/trials
    CACHE PATH "Public tuner logs for the tests that need them; without the folder those tests skip")

# Tests spend their time in the libraries, so optimising them would only slow the build.
add_compile_options(-O0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(foldsight_test_support STATIC support/support.cpp)
target_link_libraries(foldsight_test_support PUBLIC foldsight_core Qt6::Test)
set_source_files_properties(support/support.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# A target in every build, so that clang-tidy knows its flags.
add_executable(planted_race EXCLUDE_FROM_ALL support/planted_race.cpp)
target_link_libraries(planted_race PRIVATE foldsight_test_support)
if(FOLDSIGHT_SANITIZE STREQUAL thread)
    add_library(foldsight_unshared_clone OBJECT support/unshared_clone.cpp)
    target_link_libraries(foldsight_test_support INTERFACE $<TARGET_OBJECTS:foldsight_unshared_clone>)
    set_target_properties(planted_race PROPERTIES EXCLUDE_FROM_ALL OFF)
    add_test(NAME planted_race COMMAND planted_race)
    set_tests_properties(planted_race PROPERTIES PASS_REGULAR_EXPRESSION "ThreadSanitizer: data race" TIMEOUT 60)
endif()

add_library(foldsight_test_headers OBJECT support/headers.cpp)
target_link_libraries(foldsight_test_headers PRIVATE foldsight_core Qt6::Test)
target_precompile_headers(foldsight_test_headers PRIVATE
    <QTest> <filesystem> <functional> <map> <nlohmann/json.hpp> <stop_token> <variant>)

add_library(foldsight_window_driver STATIC support/window_driver.cpp)
target_link_libraries(foldsight_window_driver PUBLIC foldsight_test_support foldsight_ui)

add_executable(benchmark_window EXCLUDE_FROM_ALL benchmarks/window.cpp)
target_link_libraries(benchmark_window PRIVATE foldsight_window_driver)

# Seconds before a test counts as hung. Unoptimised and under a sanitizer, training takes many times as long.
set(patience 900)
if(CMAKE_BUILD_TYPE STREQUAL Debug)
    set(patience 3600)
endif()

# Each tests/FOLDER/tst_NAME.cpp is the program FOLDER_NAME and the test of that name.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */tst_*.cpp)
foreach(source IN LISTS sources)
    string(REGEX REPLACE "(.*)/tst_(.*)\\.cpp" "\\1_\\2" name ${source})
    cmake_path(GET source STEM stem)
    set(generated ${CMAKE_CURRENT_BINARY_DIR}/moc/${name})
    file(MAKE_DIRECTORY ${generated})
    add_custom_command(OUTPUT ${generated}/${stem}.moc
        COMMAND Qt6::moc -i ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${generated}/${stem}.moc DEPENDS ${source})
    add_executable(${name} ${source} ${generated}/${stem}.moc)
    target_include_directories(${name} SYSTEM PRIVATE ${generated})
    target_link_libraries(${name} PRIVATE foldsight_test_support)
    if(name STREQUAL cli_settings)
        target_link_libraries(${name} PRIVATE foldsight_cli)
    endif()
    if(name MATCHES "^ui_")
        target_link_libraries(${name} PRIVATE foldsight_window_driver)
    else()
        target_precompile_headers(${name} REUSE_FROM foldsight_test_headers)
    endif()
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT ${patience}
        ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QTEST_FUNCTION_TIMEOUT=${patience}000")
endforeach()

# glibc can be told to hide a CPU's features.
if(x86_level GREATER 2)
    add_test(NAME lesser_cpu COMMAND foldsight --version)
    set_tests_properties(lesser_cpu PROPERTIES ENVIRONMENT GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2
        PASS_REGULAR_EXPRESSION "needs a CPU of x86-64 level ${x86_level}, and this one has level 2")
endif()

set_property(SOURCE support/support.cpp APPEND PROPERTY COMPILE_DEFINITIONS
    FOLDSIGHT_SOURCE="${PROJECT_SOURCE_DIR}" FOLDSIGHT_TRIALS="${FOLDSIGHT_TRIALS}"
    FOLDSIGHT_PROGRAMS="${PROJECT_BINARY_DIR}/bin")

add_executable(bare_loop benchmarks/bare_loop.cpp)
target_link_libraries(bare_loop PRIVATE foldsight_settings foldsight_cpu_level foldsight_xgboost)
target_compile_options(bare_loop PRIVATE -O2)
