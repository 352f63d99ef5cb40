#include "pipeline/scheduling/name_work.hpp"

#include <algorithm>

#include "pipeline/prompting/requests.hpp"
#include "text/repetition.hpp"

namespace tomeglot {
namespace {

/// As many as fit the smallest context.
size_t names_in_a_batch(const std::vector<Server>& servers) {
  constexpr int64_t k_most_names = 12;
  constexpr int64_t k_tokens_for_instructions = 800;
  constexpr int64_t k_tokens_there_and_back = 300;
  int64_t most = k_most_names;
  for (const Server& server : servers) {
    if (const auto binding = server.bindings.find(k_naming); binding != server.bindings.end()) {
      const auto room =
          static_cast<int64_t>(binding->second.model->context_tokens() - binding->second.options.headroom());
      most = std::min(most, (room - k_tokens_for_instructions) / k_tokens_there_and_back);
    }
  }
  return std::max<int64_t>(most, 1);
}

/// Each name joins the first family in which it has a namesake.
std::vector<std::vector<const Candidate*>> sort_into_families(std::span<const Candidate> candidates, size_t largest) {
  std::vector<std::vector<const Candidate*>> families;
  for (const Candidate& candidate : candidates) {
    const auto family = std::ranges::find_if(families, [&](const auto& members) {
      return members.size() < largest &&
             std::ranges::any_of(
                 members, [&](const Candidate* each) { return are_namesakes(each->entry, candidate.entry); });
    });
    (family == families.end() ? families.emplace_back() : *family).push_back(&candidate);
  }
  return families;
}

}  // namespace

NameWork::NameWork(const BookSetup& setup, std::span<const Candidate> candidates,
                   std::map<std::string, NameVerdict>& verdicts, const std::vector<Server>& servers, Recorder& recorder)
    : m_setup(setup), m_verdicts(verdicts), m_recorder(recorder) {
  const size_t most = names_in_a_batch(servers);
  for (const Group& family : sort_into_families(candidates, most)) {
    if (m_batches.empty() || m_batches.back().names.size() + family.size() > most) {
      m_batches.emplace_back();
    }
    for (const Candidate* name : family) {
      m_batches.back().names.push_back(name);
      m_verdicts.try_emplace(name->entry.source);
    }
  }
}

std::optional<PendingRequest> NameWork::next(const Server& server, const std::set<Route>& routes) {
  const auto batch =
      std::ranges::find_if(m_batches, [&](const Batch& each) { return !each.busy && !due_in(each).empty(); });
  if (batch == m_batches.end() || !routes.contains(k_naming)) {
    return std::nullopt;
  }
  const ModelBinding& binding = server.bindings.at(k_naming);
  const Group names = due_in(*batch);
  const auto round = static_cast<int>(verdict_on(names[0]).tries / m_setup.options.tries);
  ChatRequest request = make_request(m_setup, Stage::glossary, ask_for_names(m_setup, names), binding.options,
                                     tries_in_round(names[0]), round);
  request.is_looping = [](std::string_view text) { return ends_in_repetition(text, 1000); };
  batch->busy = true;
  return PendingRequest{.route = k_naming,
                        .is_retry = verdict_on(names[0]).tries > 0,
                        .request = std::move(request),
                        .release = [batch] { batch->busy = false; },
                        .take = std::bind_front(&NameWork::take, this, names)};
}

double NameWork::share_done() const {
  double all = 0;
  double open = 0;
  for (const Batch& batch : m_batches) {
    for (const Candidate* name : batch.names) {
      all += 1;
      open += verdict_on(name).outcome == NameOutcome::open ? 1 : 0;
    }
  }
  return open > 0 ? 1 - open / all : 1;
}

int NameWork::tries_in_round(const Candidate* name) const {
  return static_cast<int>(verdict_on(name).tries % m_setup.options.tries);
}

/// The first open name, with those that have failed as often. Each failure quarters the list.
NameWork::Group NameWork::due_in(const Batch& batch) const {
  Group due;
  for (const Candidate* name : batch.names) {
    const NameVerdict& verdict = verdict_on(name);
    const bool has_room =
        due.empty() || (verdict.tries == verdict_on(due[0]).tries &&
                        due.size() < batch.names.size() >> (2U * static_cast<size_t>(tries_in_round(name))));
    if (verdict.outcome == NameOutcome::open && has_room) {
      due.push_back(name);
    }
  }
  return due;
}

std::string NameWork::take(const Group& names, const std::string& model, const ChatRequest& request,
                           const ChatResult& result) {
  RequestRecord record{
      .role = std::string(k_roles[k_naming.role]), .model = model, .retry = verdict_on(names[0]).tries > 0};
  const std::vector<NameAnswer> answers = read_names(m_setup, names, result.answer);
  const auto is_settled = [](const NameAnswer& answer) { return answer.problem.empty(); };
  // A reply that only stopped short is no fault of the names that it did not reach.
  const bool got_on = std::ranges::any_of(answers, is_settled);
  for (size_t index = 0; index < names.size(); ++index) {
    const NameAnswer& answer = answers[index];
    NameVerdict& verdict = verdict_on(names[index]);
    if (is_settled(answer)) {
      verdict = {answer.outcome, verdict.tries, answer.entry};
    } else if ((answer.outcome == NameOutcome::failed || !got_on) && ++verdict.tries % m_setup.options.tries == 0) {
      verdict.outcome = NameOutcome::failed;
    }
    record.problem = record.problem.empty() ? answer.problem : record.problem;
  }
  m_recorder.record(record, request, result, [&](Store& store) {
    for (const Candidate* name : names) {
      store.save_verdict(name->entry.source, verdict_on(name));
    }
  });
  return record.problem;
}

}  // namespace tomeglot
