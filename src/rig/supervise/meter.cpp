#include "rig/supervise/meter.hpp"

#include <algorithm>
#include <future>

#include "llm/dialect.hpp"
#include "llm/event_reader.hpp"

namespace tomeglot {
namespace {

using Kind = Failure::Kind;

Timing read_timing(const Json& timings) {
  const auto count = [&](std::string_view name) { return std::max<int64_t>(integer_of(member(timings, name)), 0); };
  const auto seconds = [&](std::string_view name) {
    return member(timings, name).is_number() ? member(timings, name).get<double>() / 1000 : 0;
  };
  return {count("cache_n"),        count("prompt_n"), seconds("prompt_ms"),     count("predicted_n"),
          seconds("predicted_ms"), count("draft_n"),  count("draft_n_accepted")};
}

}  // namespace

Timing& Timing::operator+=(const Timing& other) {
  cached += other.cached;
  read += other.read;
  read_seconds += other.read_seconds;
  written += other.written;
  write_seconds += other.write_seconds;
  drafted += other.drafted;
  accepted += other.accepted;
  return *this;
}

std::optional<double> Timing::acceptance() const {
  return drafted > 0 ? std::optional(static_cast<double>(accepted) / static_cast<double>(drafted)) : std::nullopt;
}

Timing total_of(const std::vector<Timing>& runs) {
  return sum_of(runs, std::identity());
}

Attempt<Tokens> Meter::tokenize(std::string_view text, bool starts_prompt) const {
  const Json body = {{"content", text}, {"add_special", starts_prompt}, {"model", m_endpoint.model}};
  return Connection(m_endpoint).ask("/tokenize", body, m_cancellation).and_then([&](const Json& reply) {
    Tokens tokens = transformed(member(reply, "tokens"), integer_of);
    return tokens.empty() && !text.empty() ? failure(Kind::rejected, "it returns no tokens for a text")
                                           : Attempt<Tokens>(std::move(tokens));
  });
}

Attempt<std::string> Meter::render(const std::string& system, const std::string& user) const {
  const Json body = {{"messages", chat_messages({.system = system, .user = user})},
                     {"chat_template_kwargs", {{"enable_thinking", false}}},
                     {"model", m_endpoint.model}};
  return Connection(m_endpoint).ask("/apply-template", body, m_cancellation).map([](const Json& reply) {
    return text_of(member(reply, "prompt"));
  });
}

Attempt<Timing> Meter::time(const TimedRequest& request) const {
  Json body = sampling_fields({.seed = request.seed, .options = {.sampling = request.sampling}});
  body.update({{"prompt", request.prompt},
               {"n_predict", request.reply_tokens},
               {"ignore_eos", !request.may_stop},
               {"cache_prompt", request.use_cache},
               {"stream", true},
               {"return_progress", true},
               {"model", m_endpoint.model}});
  if (request.slot) {
    body["id_slot"] = *request.slot;
  }

  // Only the last event matters. The others show that the server is alive, unless they repeat themselves.
  EventReader reader;
  std::string last;
  auto heard = Clock::now();
  const auto listen = [&](std::string_view bytes) {
    reader.feed(bytes, [&](const EventReader::Line& line) {
      if (line.is_event && line.text.starts_with('{') && line.text != last) {
        last = line.text;
        heard = Clock::now();
      }
      return true;
    });
    return reader.unfinished_bytes() < size_t{64} << 20U;
  };
  const auto response =
      send_http({.url = m_endpoint.url + "/completion",
                 .key = m_endpoint.key,
                 .body = to_text(body),
                 .headers = {"X-Tomeglot-Stage: trial"},
                 .on_data = listen,
                 .keep_waiting = [&] { return !m_cancellation.cancelled() && Clock::now() - heard < m_patience; }});
  if (!response) {
    return response.error().kind == Kind::cancelled && !m_cancellation.cancelled()
               ? failure(Kind::stalled, fmt::format("no progress for {:g} seconds", m_patience.count()))
               : tl::unexpected(response.error());
  }
  const Json ending = parse_json(last);
  if (response->status != 200 || ending.contains("error")) {
    return tl::unexpected(
        classify_error(response->status == 200 ? HttpResponse{200, last} : *response, m_endpoint.key));
  }
  if (member(ending, "stop") != true || !ending.contains("timings")) {
    return failure(Kind::dropped, "the reply ended without its timings");
  }
  return read_timing(member(ending, "timings"));
}

Attempt<Timing> Meter::time_together(std::vector<TimedRequest> requests) const {
  // The timed request only adds to what its slot holds, so that no model has to rewind for it.
  constexpr size_t k_tokens_left_to_read = 4;
  Timing reading;
  for (size_t slot = 0; slot < requests.size(); ++slot) {
    requests[slot].slot = slot;
    TimedRequest fill{.prompt = requests[slot].prompt, .use_cache = slot > 0, .slot = slot};
    fill.prompt.resize(std::max(fill.prompt.size(), k_tokens_left_to_read + 1) - k_tokens_left_to_read);
    const auto filled = time(fill);
    if (!filled) {
      return filled;
    }
    reading = slot == 0 ? *filled : reading;
  }
  auto replies = transformed(requests, [&](const TimedRequest& request) {
    return std::async(std::launch::async, [this, &request] { return time(request); });
  });
  Timing total;
  for (auto& reply : replies) {
    const auto timing = reply.get();
    if (!timing) {
      return timing;
    }
    total += *timing;
  }
  return Timing{0,
                reading.read,
                reading.read_seconds,
                total.written,
                total.write_seconds / static_cast<double>(requests.size()),
                total.drafted,
                total.accepted};
}

Tokens cycle(const Tokens& tokens, size_t start, size_t count) {
  Tokens result(count);
  std::ranges::generate(result, [&] { return tokens.at(start++ % tokens.size()); });
  return result;
}

}  // namespace tomeglot
