#include "host/compatibility.hpp"

#include <dlfcn.h>

#include <bit>
#include <climits>
#include <cstdio>

#include "host/handles.hpp"
#include "host/llama.hpp"

namespace tomeglot::addon {

namespace {

using Version = std::pair<int, int>;

/// The oldest and newest ggml that the add-on has run in.
constexpr Version k_oldest = {0, 9};
constexpr Version k_newest = {1, 0};

constexpr Version k_oldest_for_window = {0, 12};
constexpr Version k_newest_for_window = {0, 13};

bool version_is_within(Version oldest, Version newest) {
  Version version;
  return std::sscanf(ggml().version(), "%4d.%4d", &version.first, &version.second) == 2 && oldest <= version &&
         version <= newest;
}

std::string to_string(Version version) {
  return std::to_string(version.first) + "." + std::to_string(version.second);
}

/// A call within one library may bypass a preloaded function.
bool ggml_is_inside_llama() {
  Dl_info of_ggml;
  Dl_info of_llama;
  return dladdr(reinterpret_cast<void*>(ggml().version), &of_ggml) != 0 &&
         dladdr(reinterpret_cast<void*>(llama().backend_init), &of_llama) != 0 &&
         of_ggml.dli_fbase == of_llama.dli_fbase;
}

/// Has the host build an attention node, and looks for each of its parts where `Tensor` puts it.
bool tensors_are_as_declared() {
  const Owned<Context> context = small_context();
  Tensor* queries = ggml().new_tensor_4d(context.get(), Type::f32, 64, 3, 4, 1);
  Tensor* cache = ggml().new_tensor_4d(context.get(), Type::q8_0, 64, 5, 2, 1);
  Tensor* mask = ggml().new_tensor_4d(context.get(), Type::f16, 5, 64, 1, 1);
  Tensor* node = ggml().flash_attn_ext(context.get(), queries, cache, cache, mask, 0.5F, 0, 0);
  if (ggml().get_name(node) != node->name) {
    return false;
  }
  node->data = node;
  return ggml().get_data(node) == node && cache->type == Type::q8_0 && cache->strides[1] == 68 &&
         ggml().type_name(Type::q8_0) == std::string_view("q8_0") &&
         node->counts == decltype(node->counts){64, 4, 3, 1} &&
         node->sources == decltype(node->sources){queries, cache, cache, mask} &&
         node->parameters[0] == std::bit_cast<int>(0.5F) && has_operation(*node, "FLASH_ATTN_EXT") &&
         has_operation(*cache, "NONE") && cache->operation == Operation::none;
}

}  // namespace

std::string find_incompatibility(Versions versions) {
  if (ggml().missing != nullptr) {
    return std::string("this llama.cpp is too old, too new or linked statically: it has no ") + ggml().missing;
  }
  if (ggml_is_inside_llama()) {
    return "this llama.cpp has ggml linked statically";
  }
  const bool may_try = versions == Versions::any || (versions == Versions::checked && is_newer_than_known());
  if (!may_try && !version_is_within(k_oldest, k_newest)) {
    return std::string("ggml ") + ggml().version() + " is an unknown version: the add-on knows " + to_string(k_oldest) +
           " to " + to_string(k_newest) + " (TOMEGLOT_ADDON_VERSIONS=any tries it all the same)";
  }
  if (!tensors_are_as_declared()) {
    return std::string("ggml ") + ggml().version() + " lays its tensors out in an unknown way";
  }
  return {};
}

bool is_newer_than_known() {
  return version_is_within({k_newest.first, k_newest.second + 1}, {INT_MAX, INT_MAX});
}

bool suits_mtp_window() {
  return version_is_within(k_oldest_for_window, k_newest_for_window);
}

}  // namespace tomeglot::addon
