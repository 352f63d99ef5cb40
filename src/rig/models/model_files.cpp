#include "rig/models/model_files.hpp"

#include <algorithm>
#include <cmath>

#include "rig/models/model_store.hpp"
#include "rig/models/published_shapes.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Only a file that is named like a head is opened, as a folder may hold hundreds of models. Heads for several
/// versions of a model look alike inside, so the one whose name is most like the model's wins.
fs::path find_head_beside(const ModelShape& model) {
  std::vector<fs::path> heads;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(absolute_path(model.file).parent_path(), ignored)) {
    const fs::path& file = entry.path();
    const std::string name = ascii_lower(path_text(file.filename()));
    if (name.ends_with(".gguf") && (contains(name, "mtp") || contains(name, "assistant"))) {
      if (const auto head = try_reading_model(file); head && drafts_for(*head, model)) {
        heads.push_back(model.file.parent_path() / file.filename());
      }
    }
  }
  std::ranges::sort(heads);
  const auto likeness = [&, name = path_text(model.file.filename())](const fs::path& head) {
    const std::string stem = replace_all(path_text(head.stem()), "mtp-", "");
    return std::ranges::mismatch(stem, name).in1 - stem.begin();
  };
  return heads.empty() ? fs::path() : std::ranges::max(heads, {}, likeness);
}

ModelShape read_or_expect(const ModelSource& source) {
  std::optional<ModelShape> expected = has_all_shards(source.file) ? std::nullopt : published_shape(source);
  return expected ? std::move(*expected) : read_model(source.file);
}

tl::expected<ModelShape, std::string> read_head(const ModelSource& source, const ModelShape& model,
                                                const ServerBuild& build) {
  const fs::path& file = source.file;
  ModelShape head;
  try {
    head = read_or_expect(source);
  } catch (const InputError& error) {
    return tl::unexpected(error.what());
  }
  if (!drafts_for(head, model)) {
    return tl::unexpected(fmt::format("{} is {}", path_text(file),
                                      head.is_mtp_head() ? "the MTP head of another model" : "not an MTP head"));
  }
  if (!build.knows_architecture(head.architecture)) {
    return tl::unexpected(fmt::format("this llama-server cannot load {}, as it does not know the architecture {}",
                                      path_text(file), head.architecture));
  }
  return head;
}

}  // namespace

bool ModelFiles::has_untrained_head() const {
  const std::optional<double> mean = mtp_norm_mean();
  return mean && main.architecture.starts_with("qwen") && std::abs(*mean - 1) < 0.15;
}

ModelFiles read_model_files(const ServerChoices& choices, const ServerBuild& build) {
  ModelFiles files{.main = read_or_expect(choices.model)};
  if (files.main.is_mtp_head()) {
    throw InputError("{} is only an MTP head. Name the model that it drafts for", path_text(choices.model.file));
  }
  ModelSource head = choices.mtp_model;
  if (head.file.empty() && choices.seeks_mtp_model && !files.main.has_mtp_layers()) {
    head.file = find_head_beside(files.main);
  }
  if (!head.file.empty()) {
    if (auto shape = read_head(head, files.main, build)) {
      files.head = std::move(*shape);
    } else {
      files.head_fault = shape.error();
    }
  }
  return files;
}

std::optional<ModelShape> try_reading_model(const fs::path& path) {
  try {
    return read_model(path);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool drafts_for(const ModelShape& head, const ModelShape& model) {
  return head.drafts_for_width == model.width && head.architecture.starts_with(model.architecture);
}

}  // namespace tomeglot
