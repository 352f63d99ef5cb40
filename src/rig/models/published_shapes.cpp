#include "rig/models/published_shapes.hpp"

#include <array>

#include "util/strings.hpp"

namespace tomeglot {
namespace {

struct PublishedModel {
  std::string_view address;  ///< how OWNER/REPOSITORY/FILE starts
  std::string_view architecture;
  std::string_view family_keys;
  std::string_view keys;  ///< as in the file's header. A list repeats until each layer has a value
  int64_t vocabulary;

  // In GB, as in the files that the profiles name. The rest of a file is its experts or, if it has none, its layers.
  double embeddings;
  double output;  ///< 0 if the embeddings serve as the output
  double layers_without_experts;
  double layer_embeddings = 0;
};

constexpr std::string_view k_gemma_keys =
    "attention.key_length=512 attention.value_length=512 attention.key_length_swa=256 attention.value_length_swa=256 "
    "attention.sliding_window_pattern=6";

constexpr std::string_view k_qwen_keys =
    "context_length=262144 nextn_predict_layers=1 full_attention_interval=4 attention.head_count_kv=2 "
    "attention.key_length=256 attention.value_length=256 expert_count=256 expert_used_count=8 ssm.conv_kernel=4 "
    "ssm.state_size=128 ssm.group_count=16";

constexpr std::string_view k_qwen_35b_keys =
    "block_count=41 embedding_length=2048 attention.head_count=16 ssm.inner_size=4096";

constexpr std::string_view k_gemma_26b_keys =
    "block_count=30 context_length=262144 embedding_length=2816 feed_forward_length=2112 attention.head_count=16 "
    "attention.head_count_kv=8,8,8,8,8,2 attention.sliding_window=1024 expert_count=128 expert_used_count=8";

constexpr std::string_view k_gemma_head_keys =
    "block_count=4 nextn_predict_layers=4 embedding_length=1024 embedding_length_out=2816 attention.head_count=16";

constexpr auto k_published_models = std::to_array<PublishedModel>({
    {"unsloth/gemma-4-26B-A4B-it-GGUF/gemma", "gemma4", k_gemma_keys, k_gemma_26b_keys, 262144, 0.784, 0, 1.794},
    {"unsloth/gemma-4-26B-A4B-it-GGUF/mtp-", "gemma4-assistant", "", k_gemma_head_keys, 262144, 0.285, 0, 0},
    {"unsloth/gemma-4-26B-A4B-it-qat-GGUF/gemma", "gemma4", k_gemma_keys, k_gemma_26b_keys, 262144, 0.415, 0, 0.971},
    {"unsloth/gemma-4-26B-A4B-it-qat-GGUF/mtp-", "gemma4-assistant", "", k_gemma_head_keys, 262144, 0.151, 0, 0},
    {"unsloth/gemma-4-E4B-it-GGUF/gemma", "gemma4", k_gemma_keys,
     "block_count=42 context_length=131072 embedding_length=2560 feed_forward_length=10240 attention.head_count=8 "
     "attention.head_count_kv=2 attention.sliding_window=512 attention.shared_kv_layers=18",
     262144, 0.378, 0, 0, 1.938},
    {"unsloth/Qwen3.6-35B-A3B-MTP-GGUF/", "qwen35moe", k_qwen_keys, k_qwen_35b_keys, 248320, 0.54, 0.54, 1.641},
    {"bartowski/Qwen_Qwen3.6-35B-A3B-GGUF/", "qwen35moe", k_qwen_keys, k_qwen_35b_keys, 248320, 0.286, 0.417, 1.2},
    {"ornith-ai/Ornith-1.5-35B-A3B-GGUF/", "qwen35moe", k_qwen_keys, k_qwen_35b_keys, 248320, 0.286, 0.417, 0.919},
    {"unsloth/Qwen3.5-122B-A10B-MTP-GGUF/", "qwen35moe", k_qwen_keys,
     "block_count=49 embedding_length=3072 attention.head_count=32 ssm.inner_size=8192", 248320, 0.811, 0.811, 5.186},
});

Gguf header_of(const PublishedModel& model) {
  Gguf header;
  header.texts = {{"general.architecture", std::string(model.architecture)}, {"tokenizer.chat_template", ""}};
  const std::string keys = fmt::format("{} {}", model.family_keys, model.keys);
  for (const std::string_view pair : split(trim(keys), ' ')) {
    const std::vector<std::string_view> sides = split(pair, '=');
    header.numbers[fmt::format("{}.{}", model.architecture, sides.at(0))] = transformed(
        split(sides.at(1), ','), [](std::string_view number) { return parse_number<int64_t>(number).value(); });
  }
  const auto layers = static_cast<size_t>(header.number(fmt::format("{}.block_count", model.architecture)).value());
  for (auto& [key, values] : header.numbers) {
    for (size_t index = 0; values.size() > 1 && values.size() < layers; ++index) {
      values.push_back(int64_t{values[index]});
    }
  }
  return header;
}

std::string type_named_in(std::string_view path) {
  if (contains(path, "-qat-")) {
    return "Q4_0";
  }
  for (const std::string_view type : split("IQ4_XS IQ4_NL Q2_K Q3_K Q4_0 Q4_K Q5_K Q6_K Q8_0 BF16", ' ')) {
    if (contains(path, type)) {
      return std::string(type);
    }
  }
  return "of an unknown type";
}

}  // namespace

std::optional<ModelShape> published_shape(const ModelSource& source) {
  const std::string address = fmt::format("{}/{}", source.repository, source.path);
  const auto* model = std::ranges::find_if(
      k_published_models, [&](const PublishedModel& each) { return address.starts_with(each.address); });
  if (model == k_published_models.end()) {
    return std::nullopt;
  }
  const auto bytes = [](double gigabytes) { return static_cast<Bytes>(gigabytes * 1e9); };
  ModelShape shape = shape_of({header_of(*model)}, address);
  shape.file = shards_of(source.file).front();
  shape.is_expected = true;
  shape.main_type = type_named_in(source.path);
  shape.vocabulary = model->vocabulary;
  shape.input = bytes(model->embeddings + model->layer_embeddings);
  shape.output = bytes(model->output);
  shape.shared_output = shape.output == 0 ? bytes(model->embeddings) : 0;
  const Bytes rest = source.size - shape.input - shape.output - bytes(model->layers_without_experts);
  for (Layer& layer : shape.layers) {
    layer.weights = bytes(model->layers_without_experts) / std::ssize(shape.layers);
    (shape.experts_used > 0 ? layer.experts : layer.weights) += rest / std::ssize(shape.layers);
  }
  return rest > 0 ? std::optional(shape) : std::nullopt;
}

}  // namespace tomeglot
