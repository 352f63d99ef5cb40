#include "pipeline/stages/brief.hpp"

#include <array>

#include "pipeline/prompting/requests.hpp"
#include "pipeline/prompting/schemas.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// The reply's key, and the label in the brief.
constexpr std::array<std::pair<const char*, std::string_view>, 5> k_brief_fields{
    {{"genre", "Genre"}, {"period", "Period"}, {"narrator", "Narrator"}, {"register", "Register"}, {"tone", "Tone"}}};
constexpr size_t k_longest_brief_field = 100;

/// From evenly spaced places, none at either end, where the publisher speaks.
std::string passages_of(const std::vector<std::string>& paragraphs, size_t characters) {
  constexpr size_t k_passages = 5;
  std::vector<std::string> passages;
  size_t index = 0;
  for (size_t number = 0; number < k_passages; ++number) {
    std::string passage;
    index = std::max(index, paragraphs.size() * (2 * number + 1) / (2 * k_passages + 1));
    for (; index < paragraphs.size() && count_characters(passage) < characters / k_passages; ++index) {
      passage += paragraphs[index] + "\n";
    }
    passages.push_back(keep_start(trim(passage), characters / k_passages));
  }
  std::erase(passages, "");
  return join(passages, "\n\n* * *\n\n");
}

Question ask_for_brief(const std::vector<std::string>& paragraphs, size_t characters) {
  Json fields = Json::object();
  for (const auto& [key, label] : k_brief_fields) {
    fields[key] = string_schema(k_longest_brief_field);
  }
  return {.prompt = "brief",
          .values = {{"source", passages_of(paragraphs, characters)}},
          .schema = to_text(object_schema(fields)),
          .reply_tokens = k_brief_fields.size() * k_longest_brief_field / 2.0};
}

}  // namespace

BriefWork::BriefWork(const BookSetup& setup, const std::vector<std::string>& paragraphs, Recorder& recorder)
    : m_setup(setup), m_paragraphs(paragraphs), m_recorder(recorder) {}

std::optional<PendingRequest> BriefWork::next(const Server& server, const std::set<Route>& routes) {
  constexpr size_t k_most_characters = 5000;
  if (m_is_busy || !has_work() || !routes.contains(k_naming)) {
    return std::nullopt;
  }
  const ModelBinding& binding = server.bindings.at(k_naming);
  // In some scripts a character is a token.
  const size_t room = (binding.model->context_tokens() - binding.options.headroom()) * 2 / 3;
  ChatRequest request = make_request(m_setup, k_naming.stage,
                                     ask_for_brief(m_paragraphs, std::min(room, k_most_characters) / (1 + m_tries)),
                                     binding.options, m_tries);
  request.stage = "brief";
  m_is_busy = true;
  return PendingRequest{.route = k_naming,
                        .is_retry = m_tries > 0,
                        .request = std::move(request),
                        .release = [this] { m_is_busy = false; },
                        .take = std::bind_front(&BriefWork::take, this)};
}

std::string BriefWork::take(const std::string& model, const ChatRequest& request, const ChatResult& result) {
  const Json reply = result.answer ? find_json(*result.answer) : Json();
  for (const auto& [key, label] : k_brief_fields) {
    if (const std::string value = tidy_line(text_of(member(reply, key))); has_letters(value)) {
      m_brief += fmt::format("{}: {}\n", label, keep_start(value, k_longest_brief_field));
    }
  }
  RequestRecord record{.role = std::string(k_roles[k_naming.role]), .model = model, .retry = m_tries++ > 0};
  if (m_brief.empty()) {
    record.problem = result.answer ? "the reply is not JSON with a brief" : result.answer.error().message;
  }
  ChatRequest recorded = request;
  recorded.stage = k_stages[k_naming.stage];
  m_recorder.record(record, recorded, result, [](Store& /*store*/) {});
  return record.problem;
}

}  // namespace tomeglot
