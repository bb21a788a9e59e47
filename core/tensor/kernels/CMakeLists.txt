# The kernels are a library of their own, so that one installation can hold them for several x86-64 levels. The dynamic
# linker takes the copy in glibc-hwcaps for the highest level that the CPU has, and otherwise the plain one.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)

function(add_kernels target level)
    add_library(${target} SHARED ${sources})
    compile_by_folder(${target})
    # With one DEFINE_SYMBOL for all, ccache shares a level's objects between presets.
    set_target_properties(${target} PROPERTIES ${library_versions} OUTPUT_NAME foldsight_kernels
        DEFINE_SYMBOL foldsight_kernels_EXPORTS LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_libraries(${target} PRIVATE foldsight_settings Eigen3::Eigen)
    target_compile_options(${target} PRIVATE ${tensor_options} $<$<NOT:$<EQUAL:${level},1>>:-march=x86-64-v${level}>)
    target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endfunction()

add_kernels(foldsight_kernels ${x86_level})

foreach(level 2 3 4)
    set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/glibc-hwcaps/x86-64-v${level})
    if(level IN_LIST FOLDSIGHT_KERNEL_LEVELS AND level GREATER x86_level AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
        add_kernels(foldsight_kernels_v${level} ${level})
        set_target_properties(foldsight_kernels_v${level} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder})
        add_dependencies(foldsight_kernels foldsight_kernels_v${level})
    else()
        file(REMOVE_RECURSE ${folder}) # What an earlier configuration left there would still be loaded.
    endif()
endforeach()
