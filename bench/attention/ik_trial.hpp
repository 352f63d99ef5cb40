#pragma once

#include <filesystem>
#include <vector>

#include "attention/sample.hpp"
#include "host/ggml.hpp"

namespace tomeglot::addon {

/// The ggml of ik_llama.cpp, loaded apart from the host's, whose functions have the same names.
class IkLibrary {
 public:
  explicit IkLibrary(const std::filesystem::path& file);

  /// Calls the function of that name, with arguments of exactly its types.
  template <typename Result = void, typename... Arguments>
  Result call(const char* name, Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(find(name))(arguments...);
  }

 private:
  void* find(const char* name) const;

  void* m_handle;
};

/// A sample's attention in ik_llama.cpp, on one thread.
///
/// Its server keeps all sequences in one cache, under one mask. Here each has a node and a cache of its own, which
/// spares it the keys of the others and lets it use its fastest code for a single token.
class IkTrial {
 public:
  IkTrial(const IkLibrary& library, const Sample& sample, Type cache_type);
  IkTrial(const IkTrial&) = delete;
  ~IkTrial();

  void run() const { m_ik.call<Status>("ggml_backend_graph_compute", m_backend, m_graph); }

  std::vector<float> output() const;

 private:
  Tensor* new_tensor(Type type, Ggml::Count width, Ggml::Count heads, Ggml::Count positions) const;
  Tensor* new_cache(const Block* blocks, Type type) const;
  Tensor* new_node(const Sample& sample, int sequence, Type cache_type) const;

  const IkLibrary& m_ik;
  Shape m_shape;
  Context* m_context;
  Backend* m_backend;
  Graph* m_graph;
  std::vector<Tensor*> m_nodes;
};

}  // namespace tomeglot::addon
