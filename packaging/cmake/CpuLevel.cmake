# A target that links foldsight_cpu_level is compiled for the chosen x86-64 level. The others only wire things together,
# and ccache shares their objects between levels. The level is spelt out in the compiler's command, so a build that is
# configured again on another CPU rebuilds. A program that links foldsight_cpu_check says so when it is started on a
# lesser one.

add_library(foldsight_cpu_level INTERFACE)
add_library(foldsight_cpu_check INTERFACE)
set(x86_level ${FOLDSIGHT_X86_LEVEL})
if(NOT x86_level MATCHES "^([1-4]|auto)$")
    message(FATAL_ERROR "FOLDSIGHT_X86_LEVEL is \"${x86_level}\". Give 1, 2, 3, 4 or auto.")
elseif(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(x86_level 1)
elseif(x86_level STREQUAL auto)
    # The dynamic linker lists the levels that this CPU has, highest first.
    execute_process(COMMAND /lib64/ld-linux-x86-64.so.2 --help OUTPUT_VARIABLE levels ERROR_QUIET)
    set(x86_level 1)
    if(levels MATCHES "x86-64-v([2-4]) \\(supported")
        set(x86_level ${CMAKE_MATCH_1})
    endif()
endif()

if(x86_level GREATER 1)
    target_compile_options(foldsight_cpu_level INTERFACE -march=x86-64-v${x86_level})
    add_library(foldsight_cpu_check_object OBJECT app/cpu_check.cpp)
    target_compile_definitions(foldsight_cpu_check_object PRIVATE FOLDSIGHT_X86_LEVEL=${x86_level})
    target_link_libraries(foldsight_cpu_check INTERFACE $<TARGET_OBJECTS:foldsight_cpu_check_object>)
    add_dependencies(foldsight_cpu_check foldsight_cpu_check_object)
endif()
