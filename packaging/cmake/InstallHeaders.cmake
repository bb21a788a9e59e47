# Installs the library's public headers, and those that they include. It runs at install time.

function(install_headers)
    set(waiting
        base/sheet data/dataset data/table io/formats io/logs/log_builder io/readers settings/mentions
        validation/cross_validation validation/experiment validation/fold validation/plan validation/recorder
        validation/run
        models/block_cost_model models/learner models/rank_cost_model
        tuning/declared/space_file tuning/search
        study/figure study/figures/figures tensor/debug_handler tensor/eigen_handler tensor/handler)
    list(TRANSFORM waiting REPLACE ".+" "core/\\0.h")
    cmake_path(SET root NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../..")
    set(done "")
    while(waiting)
        list(POP_FRONT waiting header)
        list(APPEND done ${header})
        cmake_path(GET header PARENT_PATH folder)
        file(INSTALL "${root}${header}" DESTINATION "${CMAKE_INSTALL_PREFIX}/include/foldsight/${folder}")

        file(STRINGS "${root}${header}" foreign REGEX "^#include <.*[./].*>")
        list(FILTER foreign EXCLUDE REGEX "<nlohmann/")
        if(foreign)
            message(FATAL_ERROR "${header} is public, so it may not use a private dependency: ${foreign}")
        endif()
        file(STRINGS "${root}${header}" included REGEX "^#include \"")
        list(TRANSFORM included REPLACE "^#include \"([^\"]+)\".*" "\\1")
        list(APPEND waiting ${included})
        list(REMOVE_DUPLICATES waiting)
        list(REMOVE_ITEM waiting ${done})
    endwhile()
    set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()

install_headers()
