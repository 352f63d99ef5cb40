#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "llm/reply_stream.hpp"
#include "llm/url.hpp"

namespace tomeglot {
namespace {

class PlainDialect : public Dialect {
 public:
  PlainDialect() : Dialect("model", k_assumed_context) {}
  std::string chat_path() const override { return ""; }
  Json chat_body(const ChatRequest& request) const override {
    return openai_chat_body(request, model(), request.allowance());
  }
  StreamEvent read_event(const Json& event) const override { return read_openai_event(event); }
};

ChatResult read_in_pieces(std::string_view bytes, const std::function<size_t()>& piece_size) {
  const PlainDialect dialect;
  const ChatRequest request{.reply_tokens = 100};
  std::atomic<Clock::time_point> progress;
  ReplyStream stream(dialect, request, "", progress);
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, piece_size());
    stream.feed(piece);
    bytes.remove_prefix(piece.size());
  }
  return stream.finish(std::nullopt);
}

Attempt<std::string> read_whole(std::string_view bytes) {
  return read_in_pieces(bytes, [&] { return bytes.size(); }).answer;
}

constexpr std::string_view k_words =
    ": ping\r\n\r\n"
    "data: {\"choices\":[{\"delta\":{\"content\":null}}]}\r\n\r\n"
    "data: {\"choices\":[{\"delta\":{\"content\":\"При\"}}]}\n\n"
    "data:{\"choices\":[{\"delta\":{\"content\":\"вет 世界\"}}]}\n\n";

TEST(ReplyStream, TheNetworkMayCutAnywhere) {
  const std::string bytes = std::string(k_words) +
                            "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}\n\n"
                            "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":9,\"completion_tokens\":4}}\n\n"
                            "data: [DONE]";
  EXPECT_TRUE(rc::check([&] {
    const ChatResult result = read_in_pieces(bytes, [] { return *rc::gen::inRange<size_t>(1, 30); });
    RC_ASSERT(result.answer.value() == "Привет 世界");
    RC_ASSERT(result.usage.reply_tokens == 4);
  }));
}

TEST(ReplyStream, AStreamWithoutAnEndOrWithADamagedEventIsNoReply) {
  EXPECT_EQ(read_whole(k_words).error().kind, Failure::Kind::dropped);
  EXPECT_EQ(read_whole(std::string(k_words) + "data: {\"cho\n\ndata: [DONE]\n").error().kind, Failure::Kind::rejected);
  EXPECT_EQ(read_whole("<html>Welcome</html>").error().kind, Failure::Kind::rejected);
}

TEST(ReplyStream, AServerThatDoesNotStreamIsUnderstood) {
  EXPECT_EQ(
      read_whole("{\n\"choices\": [\n{\"message\": {\"content\": \"Да\"}, \"finish_reason\": \"stop\"}\n]}").value(),
      "Да");
}

TEST(Url, IsReadAsPeoplePasteIt) {
  for (const char* written :
       {"gpu:8080", "http://gpu:8080/", "http://gpu:8080/v1/", " http://gpu:8080/v1/chat/completions"}) {
    EXPECT_EQ(normalise_server_url(written).value(), "http://gpu:8080");
  }
  for (const char* bad : {"", "file:///book", "http://a b", "http://gpu?key=1"}) {
    EXPECT_FALSE(normalise_server_url(bad)) << bad;
  }
  EXPECT_TRUE(is_local_url("http://172.20.0.1:8080"));
  EXPECT_FALSE(is_local_url("https://api.example.com"));
}

}  // namespace
}  // namespace tomeglot
