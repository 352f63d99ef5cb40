cmake_minimum_required(VERSION 3.22)
project(tomeglot VERSION 0.1.0 DESCRIPTION "Translate whole novels with local language models" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(TOMEGLOT_TESTS "Build the unit tests" OFF)
option(TOMEGLOT_WERROR "Treat warnings as errors" OFF)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# Designated initialisers leave out the fields that keep their defaults.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # g++ 12 raises it inside std::string's operator+
endif()
if(TOMEGLOT_WERROR)
  add_compile_options(-Werror)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
add_subdirectory(src)
include(cmake/Packaging.cmake)

if(TOMEGLOT_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
