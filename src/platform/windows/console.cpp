#include "platform/windows/console.hpp"

#include <fcntl.h>
#include <io.h>

#include <bit>
#include <mutex>

namespace tomeglot {
namespace {

/// How many of the bytes are whole characters.
size_t whole_characters_in(std::string_view bytes) {
  for (size_t back = 1; back <= std::min<size_t>(bytes.size(), 3); ++back) {
    if (const size_t length = std::countl_one(static_cast<uint8_t>(bytes[bytes.size() - back])); length != 1) {
      return bytes.size() - (length > back ? back : 0);
    }
  }
  return bytes.size();
}

class ConsoleBuffer : public std::streambuf {
 public:
  explicit ConsoleBuffer(HANDLE console) : m_console(console) {}

 protected:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    const std::lock_guard lock(m_mutex);
    const size_t whole = whole_characters_in(m_unfinished.append(bytes, count));
    const std::wstring text = widen(std::string_view(m_unfinished).substr(0, whole));
    m_unfinished.erase(0, whole);
    DWORD written = 0;
    return text.empty() ||
                   ::WriteConsoleW(m_console, text.data(), static_cast<DWORD>(text.size()), &written, nullptr) != 0
               ? count
               : 0;
  }

  int_type overflow(int_type byte) override {
    const char single = traits_type::to_char_type(byte);
    return byte == traits_type::eof() || xsputn(&single, 1) == 1 ? traits_type::not_eof(byte) : traits_type::eof();
  }

 private:
  HANDLE m_console;
  std::mutex m_mutex;
  std::string m_unfinished;
};

}  // namespace

bool is_console(DWORD stream) {
  DWORD mode = 0;
  return ::GetConsoleMode(::GetStdHandle(stream), &mode) != 0;
}

void take_utf8(std::ostream& text, DWORD stream) {
  if (is_console(stream)) {
    text.rdbuf(new ConsoleBuffer(::GetStdHandle(stream)));  // the stream is flushed after every destructor has run
  } else {
    ::_setmode(stream == STD_OUTPUT_HANDLE ? 1 : 2, _O_BINARY);
  }
}

}  // namespace tomeglot
