find_package(Boost REQUIRED CONFIG COMPONENTS context)

set(wide_paths ${PROJECT_SOURCE_DIR}/addon/cpu/avx512.cpp ${PROJECT_SOURCE_DIR}/addon/cpu/avx512_vnni.cpp)
add_executable(addon_tests cpu_test.cpp cuda_on_cpu.cpp cuda_test.cpp ${wide_paths})
target_link_libraries(addon_tests PRIVATE addon_cpu addon_cuda Boost::context GTest::gtest_main)
set_target_properties(addon_tests PROPERTIES UNITY_BUILD OFF) # The stand-ins for CUDA are macros.
target_compile_options(addon_tests PRIVATE -O1 -fno-strict-aliasing -Wno-unknown-pragmas)
# The AVX-512 paths once more, under other names, for processors that lack them.
set_source_files_properties(${wide_paths} PROPERTIES
  COMPILE_OPTIONS "-mavx2;-mfma;-mf16c;-Wno-psabi;-include;${CMAKE_CURRENT_SOURCE_DIR}/emulated_avx512.hpp")
gtest_discover_tests(addon_tests DISCOVERY_MODE PRE_TEST)
