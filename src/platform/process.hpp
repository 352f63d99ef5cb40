#pragma once

#include <tl/expected.hpp>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/cancellation.hpp"
#include "platform/files.hpp"

namespace tomeglot {

using Environment = std::map<std::string, std::string>;

/// Windows ignores the case of a name, so there all are in capitals.
Environment current_environment();

/// An empty variable counts as unset.
inline std::string variable_or(const Environment& environment, const std::string& name, const std::string& otherwise) {
  const auto found = environment.find(name);
  return found == environment.end() || found->second.empty() ? otherwise : found->second;
}

/// With ".exe" on Windows.
fs::path program_file(const fs::path& name);

/// A name with a slash is a path. Any other is looked up in the PATH of `environment`.
std::optional<fs::path> find_program(const std::string& name, const Environment& environment = current_environment());

/// No shell is involved, so every argument stays as it is.
struct Command {
  std::string program;
  std::vector<std::string> arguments;
  Environment environment = current_environment();
  bool quotes_arguments = true;  ///< on Windows, where they become one line. cmd has rules of its own
};

/// How a process ended.
struct Exit {
  int code = 0;
  int signal = 0;
  bool was_killed = false;  ///< with no chance to say why

  bool succeeded() const { return code == 0 && signal == 0; }

  /// "exited with code 1", "was ended by signal 9".
  std::string describe() const;
};

/// Where a child writes to. Null discards what it writes.
using Output = std::shared_ptr<const Descriptor>;

/// Empties the file. Throws if it cannot be written.
Output output_to_file(const fs::path& path);

/// Brings us what children write, as they write it.
class Pipe {
 public:
  Pipe();

  const Output& input() const { return m_input; }

  /// Returns when there is something to read, or after `limit`.
  void wait(Seconds limit) const;

  /// All that has come since the last time. It does not wait.
  std::string read() const;

 private:
  Output m_input;
  std::shared_ptr<const Descriptor> m_end;
};

/// How often a child is looked at while we wait for it.
constexpr Seconds k_process_poll{0.005};

/// A child, with all that it starts. None of them outlives this object, or this program, even if that is killed.
class Process : public NonCopyable {
 public:
  /// Throws if it cannot be started.
  Process(const Command& command, const Output& output, const Output& errors);
  ~Process();

  /// Nothing while it runs.
  std::optional<Exit> ending();

  /// Nothing if it still runs after `limit`, or we are cancelled first.
  std::optional<Exit> wait(Seconds limit, const Cancellation& cancellation = {});

  /// Asks it twice to end, and then kills it, with up to `grace` between these. On Windows only another Tomeglot
  /// can be asked, and any other program is killed at once.
  void stop(Seconds grace);

  /// Lets whatever an ended child has left in the background live on.
  void disown();

 private:
  struct Group;

  std::unique_ptr<Group> m_group;
  std::optional<Exit> m_ending;
  bool m_disowned = false;
};

struct Captured {
  Exit exit;
  std::string output;
  std::string errors;
};

/// Runs a program to its end. The error, which reads on from the program's name, says why it could not be started or
/// was stopped: it took longer than `limit`, or wrote over 16 MiB.
tl::expected<Captured, std::string> capture(const Command& command, Seconds limit);

}  // namespace tomeglot
