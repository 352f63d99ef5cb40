#include "llm/adapting_model.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "llm/request_form.hpp"
#include "llm/trials.hpp"

namespace tomeglot {
namespace {

/// Thoughts get at most this many times `thinking_tokens`, as some never end and each token may be paid for.
constexpr size_t k_most_thinking_rooms = 4;

class AdaptingModel : public Model {
 public:
  using Tell = std::function<void(const std::string&, const std::string&)>;

  AdaptingModel(std::shared_ptr<Model> model, Tell tell) : m_model(std::move(model)), m_tell(std::move(tell)) {}

  std::string name() const override { return m_model->name(); }
  size_t context_tokens() const override { return m_model->context_tokens(); }
  size_t slots() const override { return m_model->slots(); }
  bool is_of_known_kind() const override { return m_model->is_of_known_kind(); }
  bool may_have_more_slots() const override { return m_model->may_have_more_slots(); }

  std::optional<size_t> count_tokens(std::string_view text, const Cancellation& cancellation) const override {
    return m_model->count_tokens(text, cancellation);
  }

  ChatResult chat(const ChatRequest& original, const Cancellation& cancellation) override {
    ChatRequest request = original;
    request.least_allowance = lessons_of(request.stage).least_allowance;
    Usage spent;
    for (;;) {
      ChatResult result = send(request, cancellation);
      const bool goes_again = result.failed_as(Failure::Kind::thought_too_long) && make_room(request, result.usage);
      spent += result.usage;
      if (!goes_again) {
        result.usage = spent;
        return result;
      }
    }
  }

 private:
  /// What a stage's requests have shown.
  struct Lessons {
    size_t least_allowance = 0;
    std::optional<RequestForm> form;  ///< in which the last one that was refused passed
  };

  Lessons lessons_of(const std::string& stage) {
    const std::lock_guard lock(m_mutex);
    return m_lessons[stage];
  }

  ChatResult send(const ChatRequest& request, const Cancellation& cancellation) {
    const auto send_in = [&](const RequestForm& form) {
      ChatRequest changed = request;
      changed.options.form.refused = form.refused;
      return m_model->chat(changed, cancellation);
    };
    ChatResult result = m_model->chat(request, cancellation);
    if (const auto known = result.is_refusal() ? lessons_of(request.stage).form : std::nullopt) {
      result = send_in(*known);
    }
    if (!result.is_refusal()) {
      return result;
    }
    const Attempt<RequestForm> form = find_form_for(*m_model, request, cancellation);
    if (!form) {
      return {tl::unexpected(form.error())};
    }
    if (form->refused.size() == request.options.form.refused.size()) {
      return result;
    }
    learn(request, *form);
    return send_in(*form);
  }

  void learn(const ChatRequest& request, const RequestForm& form) {
    const std::vector<std::string> told_at_start = remarks_on(request.options);
    RequestOptions options = request.options;
    options.form = form;
    const std::lock_guard lock(m_mutex);
    m_lessons[request.stage].form = form;
    for (const std::string& remark : remarks_on(options)) {
      if (std::ranges::count(told_at_start, remark) == 0) {
        tell_once(request.stage, remark);
      }
    }
  }

  /// False if it can have no more. The stage keeps the allowance even then, so that a smaller request gets no less.
  bool make_room(ChatRequest& request, const Usage& used) {
    const size_t had = request.allowance();
    const auto room = static_cast<size_t>(request.options.thinking_tokens);
    const size_t most = request.reply_tokens + k_most_thinking_rooms * room;
    const bool has_filled_context =
        used.prompt_tokens > 0 && used.reply_tokens > 0 && static_cast<size_t>(used.reply_tokens) < had * 3 / 4;
    request.least_allowance = has_filled_context ? had : std::max(had, std::min(std::max(2 * had, had + room), most));

    const std::lock_guard lock(m_mutex);
    size_t& least = m_lessons[request.stage].least_allowance;
    least = std::max(least, request.least_allowance);
    if (request.allowance() > had) {
      tell_once(request.stage, "used up a reply's tokens on thinking. It is asked again with more");
    }
    return request.allowance() > had;
  }

  void tell_once(const std::string& stage, const std::string& remark) {
    if (m_told.emplace(stage, remark).second) {
      m_tell(stage, remark);
    }
  }

  std::shared_ptr<Model> m_model;
  Tell m_tell;
  std::mutex m_mutex;
  std::map<std::string, Lessons> m_lessons;
  std::set<std::pair<std::string, std::string>> m_told;
};

}  // namespace

std::shared_ptr<Model> make_adapting(std::shared_ptr<Model> model,
                                     std::function<void(const std::string&, const std::string&)> tell) {
  return std::make_shared<AdaptingModel>(std::move(model), std::move(tell));
}

}  // namespace tomeglot
