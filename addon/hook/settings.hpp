#pragma once

#include <string>

#include "cpu/paths.hpp"
#include "host/compatibility.hpp"

namespace tomeglot::addon {

enum class CpuUse { off, reference, tuned };
enum class CudaUse { off, where_faster, always };

struct Settings {
  CpuUse cpu = CpuUse::off;
  CpuPath cpu_path = {};
  CudaUse cuda = CudaUse::where_faster;
  bool trims_mtp_head = true;
  int mtp_window = 0;  ///< 0 for the whole prompt.
  Versions versions = Versions::checked;
  bool self_test = false;
};

/// Reads the `TOMEGLOT_ADDON_` variables. Throws `std::invalid_argument` for a value that it does not know.
Settings read_settings();

}  // namespace tomeglot::addon
