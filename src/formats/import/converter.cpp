#include "formats/import/converter.hpp"

#include "container/limits.hpp"
#include "platform/process.hpp"
#include "text/unicode.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {

Conversion::Conversion(std::string_view bytes, const fs::path& name, std::string_view copy, std::string advice)
    : m_name(path_text(name)), m_copy(m_folder.file(copy)), m_advice(std::move(advice)) {
  append_to_file(m_copy, bytes);
}

std::string Conversion::run(const std::string& program, std::vector<std::string> options, std::string_view output,
                            const std::vector<std::string>& last_options) const {
  constexpr Seconds k_patience{900};
  if (!find_program(program)) {
    throw InputError("{}: this format is read by {}, which is not installed. {}", m_name, program, m_advice);
  }
  const fs::path written = m_folder.file(output);
  options.insert(options.end(), {path_text(m_copy), path_text(written)});
  options.insert(options.end(), last_options.begin(), last_options.end());
  const auto result = capture({program, std::move(options)}, k_patience);
  if (!result) {
    throw Error("{}: {} {}", m_name, program, result.error());
  }
  if (!result->exit.succeeded() || !fs::exists(written)) {
    const std::vector<std::string_view> lines = split_lines(trim(result->errors));
    throw InputError("{}: {} could not read it: {}", m_name, program,
                     lines.empty() ? "it " + result->exit.describe() : tidy_line(lines.back()));
  }
  if (fs::file_size(written) > k_largest_book) {
    throw InputError("{}: it expands past the limit of {} MiB", m_name, k_largest_book / k_mebibyte);
  }
  return read_file(written, k_largest_book);
}

}  // namespace tomeglot
