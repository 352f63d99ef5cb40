#include <array>

#include "platform/system.hpp"
#include "platform/windows/win32.hpp"
#include "util/strings.hpp"
// This needs windows.h.
#include <setupapi.h>

// The list of devices, unlike DirectX, also has a GPU with no driver, and a Tesla in TCC mode.
namespace tomeglot {
namespace {

template <typename Value>
Value property_of(HDEVINFO devices, SP_DEVINFO_DATA& device, DWORD property) {
  Value value{};
  ::SetupDiGetDeviceRegistryPropertyW(devices, &device, property, nullptr, reinterpret_cast<BYTE*>(&value),
                                      sizeof value, nullptr);
  return value;
}

Bytes memory_of(HDEVINFO devices, SP_DEVINFO_DATA& device) {
  Bytes memory = 0;
  if (HKEY driver = ::SetupDiOpenDevRegKey(devices, &device, DICS_FLAG_GLOBAL, 0, DIREG_DRV, KEY_READ);
      driver != INVALID_HANDLE_VALUE) {
    DWORD size = sizeof memory;
    ::RegGetValueW(driver, nullptr, L"HardwareInformation.qwMemorySize", RRF_RT_QWORD, nullptr, &memory, &size);
    ::RegCloseKey(driver);
  }
  return memory;
}

}  // namespace

std::vector<BusGpu> gpus_on_the_bus() {
  using Maker = BusGpu::Maker;
  const std::map<std::string, Maker> makers{
      {"VEN_10DE", Maker::nvidia}, {"VEN_1002", Maker::amd}, {"VEN_8086", Maker::intel}};
  const std::unique_ptr<void, decltype(&::SetupDiDestroyDeviceInfoList)> devices(
      ::SetupDiGetClassDevsW(nullptr, L"PCI", nullptr, DIGCF_ALLCLASSES | DIGCF_PRESENT),
      ::SetupDiDestroyDeviceInfoList);
  std::vector<BusGpu> gpus;
  SP_DEVINFO_DATA device{.cbSize = sizeof device};
  for (DWORD index = 0; ::SetupDiEnumDeviceInfo(devices.get(), index, &device) != 0; ++index) {
    // Among them is one such as "PCI\VEN_10DE&DEV_1B38&CC_0302", where class 03 is that of display controllers.
    const auto list = property_of<std::array<wchar_t, 1024>>(devices.get(), device, SPDRP_HARDWAREID);
    const std::string ids = narrow({list.data(), list.size()});
    const auto slot = property_of<DWORD>(devices.get(), device, SPDRP_ADDRESS);
    const std::string address =
        fmt::format("0000:{:02x}:{:02x}.{:x}", property_of<DWORD>(devices.get(), device, SPDRP_BUSNUMBER), slot >> 16U,
                    slot & 0xFFFFU);
    for (const auto& [vendor, maker] : makers) {
      if (contains(ids, vendor) && contains(ids, "&CC_03")) {
        gpus.push_back({maker, memory_of(devices.get(), device),
                        maker == Maker::intel && address.starts_with("0000:00:02."), address});
      }
    }
  }
  return gpus;
}

}  // namespace tomeglot
