# foldsight_parquet is DuckDB's header, from the conda environment that packaging/bootstrap makes. The library is loaded
# at first use, from beside the core library. Without the environment, a Parquet file is answered with how to get it.

set(FOLDSIGHT_PARQUET_PREFIX ${PROJECT_SOURCE_DIR}/build/parquet CACHE PATH "A conda environment with libduckdb-devel")

add_library(foldsight_parquet INTERFACE)
target_link_libraries(foldsight_parquet INTERFACE ${CMAKE_DL_LIBS})
file(REMOVE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libduckdb.so)

if(EXISTS ${FOLDSIGHT_PARQUET_PREFIX}/include/duckdb.h)
    file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
    file(CREATE_LINK ${FOLDSIGHT_PARQUET_PREFIX}/lib/libduckdb.so ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libduckdb.so SYMBOLIC)
    target_include_directories(foldsight_parquet SYSTEM INTERFACE ${FOLDSIGHT_PARQUET_PREFIX}/include)
    target_compile_definitions(foldsight_parquet INTERFACE FOLDSIGHT_PARQUET)
    message(STATUS "Parquet: ${FOLDSIGHT_PARQUET_PREFIX}")
else()
    message(STATUS "Parquet: not read, since ${FOLDSIGHT_PARQUET_PREFIX} lacks DuckDB")
endif()
