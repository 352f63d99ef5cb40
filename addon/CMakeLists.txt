# Also builds by itself, with nothing but a compiler: cmake -S addon -B build-addon
cmake_minimum_required(VERSION 3.22)
project(tomeglot-addon LANGUAGES CXX)
include(${CMAKE_CURRENT_SOURCE_DIR}/../cmake/Compiler.cmake)

option(TOMEGLOT_CUDA "Build the CUDA kernel if there is a compiler for it" ON)
if(TOMEGLOT_CUDA)
  include(${CMAKE_CURRENT_SOURCE_DIR}/../cmake/Cuda.cmake)
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})

# One static library for each folder. USES lists the folders that it may include.
function(add_folder_of_addon name)
  cmake_parse_arguments(PARSE_ARGV 1 folder "" "" "USES")
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(addon_${name} STATIC ${sources})
  list(TRANSFORM folder_USES PREPEND addon_)
  target_include_directories(addon_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(addon_${name} PUBLIC ${folder_USES})
endfunction()

add_folder_of_addon(attention)
add_folder_of_addon(cpu USES attention)
add_folder_of_addon(cuda USES attention)
add_folder_of_addon(host)
add_folder_of_addon(hook USES cpu cuda host)
add_folder_of_addon(check USES hook)
target_link_libraries(addon_host PUBLIC ${CMAKE_DL_LIBS})
set_source_files_properties(host/clock.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # Tests link another clock.

# Optimised in every build type: the register tiles rely on unrolling, and an inline function that stayed out of line
# could carry one path's instructions into another.
set(optimise $<IF:$<CONFIG:Debug>,-O1,-O3>)
target_compile_options(addon_attention PRIVATE ${optimise})
target_compile_options(addon_cpu PRIVATE ${optimise} -ffp-contract=fast)
set(avx2 -mavx2 -mfma -mf16c)
set_source_files_properties(cpu/avx2.cpp PROPERTIES COMPILE_OPTIONS "${avx2}")
set(avx512 ${avx2} -mavx512f -mavx512vl -mavx512bw -mavx512dq)
set_source_files_properties(cpu/avx512.cpp PROPERTIES COMPILE_OPTIONS "${avx512}")
set_source_files_properties(cpu/avx512_vnni.cpp PROPERTIES COMPILE_OPTIONS "${avx512};-mavx512vnni")

if(TOMEGLOT_CUDA AND CMAKE_CUDA_COMPILER)
  target_sources(addon_cuda PRIVATE cuda/gpu.cu)
  set_source_files_properties(cuda/no_gpu.cpp PROPERTIES HEADER_FILE_ONLY ON)
  add_executable(gpu-check EXCLUDE_FROM_ALL ../bench/gpu_check.cu)
  target_link_libraries(gpu-check PRIVATE addon_cuda addon_host)
endif()

# Nothing in the library calls its exports, so they must be linked in as objects.
file(GLOB preload_sources CONFIGURE_DEPENDS preload/*.cpp)
add_library(addon_preload OBJECT ${preload_sources})
target_link_libraries(addon_preload PUBLIC addon_check)
target_link_options(addon_preload INTERFACE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/preload/exports.map)
add_library(tomeglot-addon MODULE)
target_link_libraries(tomeglot-addon PRIVATE addon_preload)

# For the tests and benchmarks. They live here so that a machine with a GPU needs no other library to build them.
add_library(addon-probe MODULE EXCLUDE_FROM_ALL ../tests/addon/probe.cpp)
target_link_libraries(addon-probe PRIVATE addon_host)
add_library(addon-with-fake-gpu MODULE EXCLUDE_FROM_ALL ../tests/addon/fake_gpu.cpp)
target_link_libraries(addon-with-fake-gpu PRIVATE addon_preload)
add_library(instant-depth MODULE EXCLUDE_FROM_ALL ../bench/instant_depth.cpp)
target_link_libraries(instant-depth PRIVATE addon_attention addon_host)
file(GLOB bench_sources CONFIGURE_DEPENDS ../bench/attention/*.cpp)
add_executable(attention-bench EXCLUDE_FROM_ALL ${bench_sources})
target_link_libraries(attention-bench PRIVATE addon_check)
add_custom_target(addon-tools DEPENDS tomeglot-addon addon-probe addon-with-fake-gpu instant-depth attention-bench)
