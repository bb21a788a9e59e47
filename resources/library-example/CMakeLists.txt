cmake_minimum_required(VERSION 3.25)
project(FoldsightExample LANGUAGES CXX)

find_package(Foldsight 0.1 REQUIRED)

add_executable(example main.cpp)
target_link_libraries(example PRIVATE Foldsight::core)
