#include "rig/tune/sweeps.hpp"

#include <algorithm>
#include <random>
#include <set>

namespace tomeglot {
namespace {

constexpr int64_t k_longest_passage = 2048;
constexpr int64_t k_reply_tokens = 128;
constexpr int64_t k_spare_tokens = 32;  // for drafts that run past the reply's end

constexpr std::string_view k_page =
    "The ferry left at six, and by then the rain had reached the far side of the bay. Ilse stood at the rail with her "
    "father's coat over her arm, because she could neither wear it nor put it down.\n"
    "\"You'll want to go inside,\" the deckhand said. \"It gets worse past the light.\"\n"
    "\"I was born past the light,\" she told him, and he shrugged and went on coiling his rope.\n"
    "For twenty years she had meant to come back. There had been examinations, then a marriage, then the long business "
    "of ending it, and each spring a letter in the same square hand, reporting which of the neighbours had died and "
    "what herring was fetching. He never asked her to visit. She had taken that for pride, and answered with a pride "
    "of her own; only last night, going through his pockets, had she found the timetables, one for every year, with "
    "the Friday boat underlined in pencil.\n"
    "A child in a yellow hood was throwing crusts to the gulls. Somewhere below, a lorry shifted against its chains. "
    "The island rose slowly out of the weather, first the church and then the roofs, all of it smaller and nearer "
    "together than she had kept it. On the quay someone had already lit the lamp outside the harbour office, though it "
    "would not be dark for hours, and she found that she was counting the windows to see whether his was lit too.\n";

/// A prompt is `opening`, the fill, an order, the passage, and `closing`.
struct Parts {
  Tokens opening;
  Tokens text;
  Tokens closing;
};

Attempt<Parts> tokenize_parts(const Meter& meter, const SweepOptions& options) {
  constexpr std::string_view k_mark = "@text@";
  const auto frame = meter.render("You are a literary translator.", std::string(k_mark));
  if (!frame) {
    return tl::unexpected(frame.error());
  }
  const size_t at = frame->find(k_mark);
  if (at == std::string::npos) {
    return failure(Failure::Kind::rejected, "its chat template drops the user's message");
  }
  const auto opening = meter.tokenize(frame->substr(0, at), true);
  const auto text = meter.tokenize(options.text);
  const auto closing = meter.tokenize(frame->substr(at + k_mark.size()));
  if (!opening || !text || !closing) {
    return tl::unexpected((!opening ? opening : (!text ? text : closing)).error());
  }
  return Parts{*opening, *text, *closing};
}

/// One that is asked for and does not fit stands for the deepest.
std::set<int64_t> choose_depths(const std::vector<int64_t>& wanted, int64_t deepest) {
  std::set<int64_t> depths;
  for (const int64_t depth : wanted) {
    depths.insert(std::min(depth, deepest));
  }
  if (wanted.empty()) {
    depths = {0, deepest};
    for (int64_t depth = k_longest_passage; depth < deepest * 3 / 4; depth *= 2) {
      depths.insert(depth);
    }
  }
  return depths;
}

void append(Tokens& tokens, const Tokens& more) {
  tokens.insert(tokens.end(), more.begin(), more.end());
}

Attempt<Tokens> tokenize_order(const Meter& meter, const SweepOptions& options, std::string_view before) {
  return meter.tokenize(fmt::format("{}\n\nTranslate the rest of this message into {}:\n\n", before, options.language));
}

Attempt<Timing> time_run(const Meter& meter, const Parts& parts, const SweepOptions& options, int64_t depth,
                         int64_t passage, int64_t run) {
  Tokens prompt = parts.opening;
  append(prompt, cycle(parts.text, 0, depth));
  // A request of its own, because some models can only go back to the end of an earlier prompt.
  if (const auto filled = meter.time({.prompt = prompt}); !filled) {
    return filled;
  }
  // The number keeps a passage from being found in the cache, even by a later sweep.
  const auto order = tokenize_order(meter, options, std::to_string(std::random_device()() % 900'000 + 100'000));
  return order.and_then([&](const Tokens& tokens) {
    append(prompt, tokens);
    // The same passages at every depth, so that only the depth differs.
    append(prompt, cycle(parts.text, parts.text.size() * (2 * run + 1) / (2 * options.runs),
                         std::max<int64_t>(passage - std::ssize(tokens), 0)));
    append(prompt, parts.closing);
    return meter.time({.prompt = prompt,
                       .reply_tokens = k_reply_tokens,
                       .seed = static_cast<uint32_t>(run + 1),
                       .sampling = options.sampling});
  });
}

}  // namespace

std::string_view sample_page() {
  return k_page;
}

Attempt<void> sweep_depths(const Meter& meter, int64_t context, const SweepOptions& options,
                           const std::function<void(const DepthPoint&)>& on_point) {
  const auto parts = tokenize_parts(meter, options);
  if (!parts) {
    return tl::unexpected(parts.error());
  }
  const int64_t passage = std::min(k_longest_passage, context / 4);
  const int64_t deepest =
      context - passage - k_reply_tokens - k_spare_tokens - std::ssize(parts->opening) - std::ssize(parts->closing);
  if (deepest < 0) {
    return failure(Failure::Kind::too_long, fmt::format("a context of {} tokens is too small to time", context));
  }
  if (const auto cold = time_run(meter, *parts, options, 0, passage, 0); !cold) {
    return tl::unexpected(cold.error());
  }
  for (const int64_t depth : choose_depths(options.depths, deepest)) {
    DepthPoint point{depth};
    for (int64_t run = 0; run < options.runs; ++run) {
      const auto timing = time_run(meter, *parts, options, depth, passage, run);
      if (!timing) {
        return tl::unexpected(timing.error());
      }
      point.total += *timing;
    }
    on_point(point);
  }
  return {};
}

std::vector<int64_t> slot_counts_up_to(int64_t slots) {
  std::vector<int64_t> counts{1, 2, 4, 5, 8, 12, 16, 24, 32};
  std::erase_if(counts, [&](int64_t count) { return count >= slots; });
  counts.push_back(slots);
  return counts;
}

Attempt<int64_t> affordable_depth(const Meter& meter, int64_t slots, int64_t context, const SweepOptions& options) {
  constexpr double k_seconds_to_fill = 40;
  constexpr int64_t k_shallowest = 128;
  const int64_t deepest = std::min<int64_t>(3072, context / 2);
  return meter.tokenize(options.text).and_then([&](const Tokens& text) -> Attempt<int64_t> {
    for (int64_t probe = 32;; probe *= 4) {
      const auto timing = meter.time({.prompt = cycle(text, 0, std::min(probe, deepest)), .use_cache = false});
      if (!timing) {
        return tl::unexpected(timing.error());
      }
      const double depth = timing->prefill() * k_seconds_to_fill / static_cast<double>(slots);
      if (timing->read_seconds > 1 || probe >= deepest) {
        return std::min(static_cast<int64_t>(std::clamp<double>(depth, k_shallowest, 1e6)), deepest);
      }
    }
  });
}

Attempt<void> sweep_slots(const Meter& meter, const std::vector<int64_t>& counts, int64_t depth,
                          const SweepOptions& options, const std::function<void(const SlotPoint&)>& on_point) {
  const auto parts = tokenize_parts(meter, options);
  const auto order = parts.and_then([&](const Parts& /*parts*/) { return tokenize_order(meter, options, ""); });
  if (!order) {
    return tl::unexpected(order.error());
  }
  // Slots that wrote the same words would use the same experts, and batch better than those of a book do.
  const int64_t passage = std::min<int64_t>(depth, 400);
  std::vector<TimedRequest> requests;
  for (int64_t slot = 0; slot < counts.back(); ++slot) {
    TimedRequest& request = requests.emplace_back(
        TimedRequest{.prompt = parts->opening, .seed = static_cast<uint32_t>(slot + 1), .sampling = options.sampling});
    append(request.prompt, cycle(parts->text, 0, depth - passage));
    append(request.prompt, *order);
    append(request.prompt, cycle(parts->text, parts->text.size() * slot / counts.back(), passage));
    append(request.prompt, parts->closing);
  }
  for (const int64_t count : counts) {
    std::vector<TimedRequest> round(requests.begin(), requests.begin() + count);
    for (TimedRequest& request : round) {
      request.reply_tokens = std::clamp<int64_t>(depth / 4 / count, 40, 256);
    }
    const auto timing = meter.time_together(std::move(round));
    if (!timing) {
      return tl::unexpected(timing.error());
    }
    on_point({count, *timing});
  }
  return {};
}

}  // namespace tomeglot
