cmake_minimum_required(VERSION 3.22)
project(tomeglot VERSION 0.1.0 DESCRIPTION "Translate whole novels with local language models" LANGUAGES CXX)

option(TOMEGLOT_TESTS "Build the unit tests" OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
add_subdirectory(src)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_subdirectory(addon)
endif()
include(cmake/Packaging.cmake)

if(TOMEGLOT_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
