#include "cpu/paths.hpp"

namespace tomeglot::addon {

std::vector<CpuPath> cpu_paths() {
  __builtin_cpu_init();
  std::vector<CpuPath> paths;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("f16c")) {
    return paths;
  }
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq")) {
    if (__builtin_cpu_supports("avx512vnni")) {
      paths.push_back({"avx512-vnni", run_avx512_vnni});
    }
    paths.push_back({"avx512", run_avx512});
  }
  paths.push_back({"avx2", run_avx2});
  return paths;
}

}  // namespace tomeglot::addon
