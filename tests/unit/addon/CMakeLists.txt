find_package(Boost REQUIRED CONFIG COMPONENTS context)

add_executable(addon_tests cpu_test.cpp cuda_on_cpu.cpp cuda_test.cpp ${PROJECT_SOURCE_DIR}/addon/cpu/avx512_vnni.cpp)
target_link_libraries(addon_tests PRIVATE addon_cpu addon_cuda Boost::context GTest::gtest_main)
set_target_properties(addon_tests PROPERTIES UNITY_BUILD OFF) # The stand-ins for CUDA are macros.
target_compile_options(addon_tests PRIVATE -O1 -fno-strict-aliasing -Wno-unknown-pragmas)
# The AVX-512 path once more, under another name, for processors that lack it.
set_source_files_properties(${PROJECT_SOURCE_DIR}/addon/cpu/avx512_vnni.cpp PROPERTIES
  COMPILE_OPTIONS "-mavx2;-mfma;-mf16c;-Wno-psabi;-include;${CMAKE_CURRENT_SOURCE_DIR}/emulated_avx512.hpp")
gtest_discover_tests(addon_tests DISCOVERY_MODE PRE_TEST)
