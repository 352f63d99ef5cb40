#pragma once

namespace tomeglot::addon {

/// The host's own definition of a function, also of one that the add-on stands in for. Null if it has none.
void* find_in_host(const char* name);

}  // namespace tomeglot::addon
