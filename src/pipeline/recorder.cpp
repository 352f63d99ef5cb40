#include "pipeline/recorder.hpp"

#include <algorithm>

#include "book/splitting.hpp"
#include "llm/json.hpp"

namespace tomeglot {

void Recorder::record(const Turn& turn, const ChatRequest& request, const ChatResult& result) {
  const Job& job = turn.job();
  const Usage& usage = result.usage;
  const RequestRecord record{.stage = request.stage,
                             .role = std::string(k_roles[job.route.role]),
                             .model = turn.model(),
                             .chapter = turn.chunk().chapter,
                             .retry = job.is_retry,
                             .prompt_tokens = usage.prompt_tokens,
                             .cached_tokens = usage.cached_tokens,
                             .reply_tokens = usage.reply_tokens,
                             .seconds = usage.seconds,
                             .problem = turn.problem()};
  m_store.transaction([&] {
    m_store.save_chunk(turn.chunk());
    for (const auto& [unit, reason] : turn.changes()) {
      if (const auto parts = m_store.parts_of(unit); std::ranges::none_of(parts, &std::string::empty)) {
        const std::string_view separator = turn.setting().languages.target.spaces_between_sentences ? " " : "";
        m_store.append_revision({unit, record.stage, record.model, join_parts(parts, separator), reason});
      }
    }
    const auto& folds = turn.board().book_summaries();
    if (const auto fold = folds.find(fold_end(record.chapter)); job.task == Task::fold && fold != folds.end()) {
      m_store.save_book_summary(fold->first, fold->second);
    }
    m_store.log_request(record);
  });

  if (!m_log.empty()) {
    const Json entry = {{"stage", record.stage},
                        {"role", record.role},
                        {"model", record.model},
                        {"chapter", record.chapter},
                        {"retry", record.retry},
                        {"system", request.system},
                        {"user", request.user},
                        {"reply", result.received},
                        {"problem", record.problem},
                        {"prompt_tokens", usage.prompt_tokens},
                        {"reply_tokens", usage.reply_tokens},
                        {"seconds", usage.seconds}};
    append_to_file(m_log, to_text(entry) + "\n");
  }
}

}  // namespace tomeglot
