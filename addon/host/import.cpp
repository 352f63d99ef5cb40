#include "host/import.hpp"

#include <dlfcn.h>

#include <initializer_list>

namespace tomeglot::addon {

void* find_in_host(const char* name) {
  if (void* function = dlsym(RTLD_NEXT, name)) {
    return function;
  }
  // Language bindings load llama.cpp privately, yet its calls still reach a preloaded library.
  for (const char* file : {"libllama.so.0", "libllama.so.1", "libllama.so"}) {
    if (void* library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD)) {
      return dlsym(library, name);
    }
  }
  return nullptr;
}

}  // namespace tomeglot::addon
