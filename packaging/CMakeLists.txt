# What `cmake --install` and CPack put where. The programs find their private libraries relative to themselves.

include(GNUInstallDirs)
set(private_libraries lib/foldsight)
set(share ${CMAKE_INSTALL_DATADIR})
set(documents ${share}/doc/foldsight)

set(programs foldsight foldsight-matmul-tuner)
if(TARGET foldsight-mpi)
    list(APPEND programs foldsight-mpi)
endif()
set_target_properties(${programs} PROPERTIES INSTALL_RPATH $ORIGIN/../${private_libraries})
set_target_properties(foldsight_core PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS ${programs} RUNTIME DESTINATION bin)
install(TARGETS foldsight_core LIBRARY DESTINATION ${private_libraries})
install(TARGETS foldsight_kernels LIBRARY DESTINATION ${private_libraries} NAMELINK_SKIP)
foreach(level IN LISTS FOLDSIGHT_KERNEL_LEVELS)
    if(TARGET foldsight_kernels_v${level})
        install(TARGETS foldsight_kernels_v${level}
            LIBRARY DESTINATION ${private_libraries}/glibc-hwcaps/x86-64-v${level} NAMELINK_SKIP)
    endif()
endforeach()

# What find_package(Foldsight) needs.
include(CMakePackageConfigHelpers)
configure_file(cmake/FoldsightConfig.cmake.in package/FoldsightConfig.cmake @ONLY)
write_basic_package_version_file(package/FoldsightConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/package/ DESTINATION lib/cmake/Foldsight)
install(SCRIPT cmake/InstallHeaders.cmake)

# Those of the conda environments that are in use. Their libstdc++ is nine tenths debugging symbols.
foreach(library libduckdb.so libxgboost.so.3 libstdc++.so.6)
    if(EXISTS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${library})
        file(REAL_PATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${library} original)
        install(FILES ${original} DESTINATION ${private_libraries} RENAME ${library})
        install(CODE "if(CMAKE_INSTALL_DO_STRIP)
            execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${CMAKE_STRIP}\" --strip-unneeded
                \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${private_libraries}/${library}\")
        endif()")
    endif()
endforeach()

foreach(script bash-completion/completions/foldsight zsh/vendor-completions/_foldsight
        fish/vendor_completions.d/foldsight.fish)
    cmake_path(GET script PARENT_PATH folder)
    string(REGEX MATCH "^[a-z]+" shell ${script})
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
    install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"$<TARGET_FILE:foldsight>\" completion ${shell}
        OUTPUT_FILE \"${CMAKE_CURRENT_BINARY_DIR}/${script}\")")
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${script} DESTINATION ${share}/${folder})
endforeach()

install(FILES foldsight.desktop DESTINATION ${share}/applications)
install(FILES foldsight-mime.xml DESTINATION ${share}/mime/packages RENAME foldsight.xml)
install(FILES ../resources/foldsight.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES org.foldsight.Foldsight.metainfo.xml DESTINATION ${share}/metainfo)
install(DIRECTORY ../resources/examples ../resources/library-example DESTINATION ${share}/foldsight)
install(DIRECTORY ../docs/ DESTINATION ${documents})

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS foldsight.1)
set(manual ${CMAKE_CURRENT_BINARY_DIR}/foldsight.1.gz)
execute_process(COMMAND gzip -9nc ${CMAKE_CURRENT_SOURCE_DIR}/foldsight.1 OUTPUT_FILE ${manual}
    COMMAND_ERROR_IS_FATAL ANY)
foreach(program IN LISTS programs)
    install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME ${program}.1.gz)
endforeach()

install(FILES copyright ../LICENSE DESTINATION ${documents})
# The notices of the libraries that are compiled in, as the distribution keeps them.
foreach(package libboost-math-dev libcli11-dev libeigen3-dev libfmt-dev nlohmann-json3-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${documents}/licences RENAME ${package} OPTIONAL)
endforeach()
install(DIRECTORY ${FOLDSIGHT_XGBOOST_PREFIX}/share/licenses/libstdc++ DESTINATION ${documents}/licences OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME foldsight)
set(CPACK_PACKAGE_CONTACT "The Foldsight project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "judge models on datasets and on auto-tuners' trial logs")
set(CPACK_PACKAGE_DESCRIPTION "Foldsight cross-validates boosted trees, cost models and small networks, plots
where they go wrong, and suggests which configurations to measure next. It has
a window, a command line, and an MPI program for clusters.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS fonts-dejavu-core) # Without any font, plots have no text.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-inter, openmpi-bin, qt6-qpa-plugins")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, nlohmann-json3-dev") # To build against the library.
include(CPack)
