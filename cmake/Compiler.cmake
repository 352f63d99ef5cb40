# What the program and the add-on share, as the add-on can be configured alone.
include_guard(GLOBAL)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Most of the time of a build, and of clang-tidy, goes into headers, so a library is compiled as one file.
# The price is that private names must differ within it.
option(CMAKE_UNITY_BUILD "Compile each library as one file" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

option(TOMEGLOT_WERROR "Treat warnings as errors" OFF)

# g++ collects its garbage only past this many kilobytes, which saves a tenth of its time for 200 MB more.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=786432>)

if(WIN32)
  add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOGDI NOMINMAX=1)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>) # a layer has more sections than the usual format holds
endif()

# Designated initialisers leave out the fields that keep their defaults.
set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  list(APPEND warnings -Wno-restrict) # g++ 12 raises it inside std::string's operator+
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  list(APPEND warnings -Wno-deprecated-declarations) # clang raises it inside the stable_sort of g++ 12
endif()
if(TOMEGLOT_WERROR)
  list(APPEND warnings -Werror)
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings}>")
