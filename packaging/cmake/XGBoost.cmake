# foldsight_xgboost is XGBoost's C API: from the conda environment that packaging/bootstrap makes, else the system's.

set(FOLDSIGHT_XGBOOST_PREFIX ${PROJECT_SOURCE_DIR}/build/xgboost CACHE PATH "A conda environment with libxgboost")

add_library(foldsight_xgboost INTERFACE)
file(GLOB stale ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libxgboost.so* ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libstdc++.so*)
if(stale)
    file(REMOVE ${stale})
endif()

if(EXISTS ${FOLDSIGHT_XGBOOST_PREFIX}/lib/libxgboost.so.3)
    # This build needs a newer libstdc++ than Debian's. Only these two libraries go on the run path, so that the
    # environment shadows nothing else.
    file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
    foreach(library libxgboost.so.3 libstdc++.so.6)
        file(CREATE_LINK ${FOLDSIGHT_XGBOOST_PREFIX}/lib/${library} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${library}
            SYMBOLIC)
    endforeach()
    target_include_directories(foldsight_xgboost SYSTEM INTERFACE ${FOLDSIGHT_XGBOOST_PREFIX}/include)
    target_link_libraries(foldsight_xgboost INTERFACE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libxgboost.so.3)
    # The linker sees Debian's libstdc++, which lacks symbols that the one on the run path has.
    target_link_options(foldsight_settings INTERFACE LINKER:--allow-shlib-undefined)
    message(STATUS "XGBoost: ${FOLDSIGHT_XGBOOST_PREFIX}")
else()
    find_path(XGBOOST_INCLUDE_DIR xgboost/c_api.h REQUIRED)
    find_library(XGBOOST_LIBRARY xgboost REQUIRED)
    target_include_directories(foldsight_xgboost SYSTEM INTERFACE ${XGBOOST_INCLUDE_DIR})
    target_link_libraries(foldsight_xgboost INTERFACE ${XGBOOST_LIBRARY})
    message(STATUS "XGBoost: ${XGBOOST_LIBRARY}")
endif()
