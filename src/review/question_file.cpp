#include "review/question_file.hpp"

#include "platform/cancellation.hpp"
#include "platform/files.hpp"
#include "util/json.hpp"
#include "util/lists.hpp"

namespace tomeglot {
namespace {

fs::path agreed_file(fs::path file) {
  return file += ".agreed";
}

}  // namespace

void await_agreement(const fs::path& file, const std::string& text, const std::vector<std::string>& details) {
  fs::remove(agreed_file(file));
  const std::string id = std::to_string(Clock::now().time_since_epoch().count());
  write_file_atomically(file, to_text({{"id", id}, {"text", text}, {"details", details}}));
  while (!fs::remove(agreed_file(file))) {
    if (!Cancellation().sleep_for(Seconds(0.1))) {
      fs::remove(file);
      throw Interrupted();
    }
  }
}

std::optional<RunQuestion> read_question(const fs::path& file) {
  try {
    const Json question = parse_json(read_file(file, k_mebibyte));
    return RunQuestion{text_of(member(question, "id")), text_of(member(question, "text")),
                       transformed(member(question, "details"), [](const Json& line) { return text_of(line); })};
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool agree_to_question(const fs::path& file, const std::string& id) {
  const auto open = read_question(file);
  if (!open || open->id != id) {
    return false;
  }
  rename_file(file, agreed_file(file));
  return true;
}

}  // namespace tomeglot
