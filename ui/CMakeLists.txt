find_package(QCustomPlotQt6 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(foldsight_ui STATIC ${sources})
compile_by_folder(foldsight_ui)
set_target_properties(foldsight_ui PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
target_link_libraries(foldsight_ui
    PUBLIC foldsight_core Qt6::Widgets
    PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::Svg Qt6::PrintSupport)
target_compile_definitions(foldsight_ui PRIVATE QCUSTOMPLOT_USE_LIBRARY)
target_precompile_headers(foldsight_ui PRIVATE
    <QBoxLayout> <QLabel> <QWidget> <filesystem> <functional> <map> <memory> <stop_token> <variant>)

# Widgets only wire things together, so they are not worth optimising. What loops over rows is.
file(GLOB per_row CONFIGURE_DEPENDS plots/*_painter.cpp plots/picking.cpp tables/sheet_view.cpp)
target_compile_options(foldsight_ui PRIVATE -O0)
set_source_files_properties(${per_row} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2> SKIP_PRECOMPILE_HEADERS ON)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB embedded CONFIGURE_DEPENDS ${resources}/examples/* ${resources}/lessons/* ${resources}/*.svg ${resources}/*.qss)
qt_add_resources(foldsight_ui embedded PREFIX / BASE ${resources} FILES ${embedded})
