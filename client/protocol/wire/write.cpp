#include <sys/stat.h>

#include <boost/json/serialize.hpp>
#include <cmath>

#include "client/protocol/base64.hpp"
#include "client/protocol/utf8.hpp"
#include "client/protocol/wire.hpp"

namespace akin::wire {

/// Scores and precisions are computed as floats, which hold no more.
constexpr int kSignificantDigits = 6;

Writer& Writer::raw(std::string_view json) {
  line_ += json;
  return *this;
}

void Writer::put(const std::string& text) {
  const auto is_plain = [](unsigned char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
  };
  if (std::ranges::all_of(text, is_plain)) {
    raw("\"").raw(text).raw("\"");
  } else {
    raw(boost::json::serialize(boost::json::string_view(to_utf8(text))));
  }
}

void Writer::put(double number) {
  put_number(std::isfinite(number) ? number : 0, std::chars_format::general, kSignificantDigits);
}

void Writer::put(const Example& example) {
  raw("{");
  if (!example.is_in_memory()) {
    put_field("path", example.path);
  }
  put_field("bytes", example.bytes);
  put_field("pixels", example.pixels);
  raw("}");
}

void Writer::put(const Error& error) {
  put(Failure{error.code(), error.what()});
}

bool Writer::is_text(const Path& path) {
  return is_utf8(path.native());
}

bool Writer::is_text(const std::vector<Path>& paths) {
  return std::ranges::all_of(paths, [](const Path& path) { return is_text(path); });
}

void Writer::put_exact(const std::vector<Path>& paths) {
  raw("[");
  for (const Path& path : paths) {
    separate();
    put_exact(path);
  }
  raw("]");
}

void Writer::put_base64(std::span<const std::byte> bytes) {
  raw("\"");
  append_base64(line_, bytes);
  raw("\"");
}

std::vector<std::string> spell_enumerators(std::string_view list) {
  std::vector<std::string> words;
  while (!list.empty()) {
    std::string& word = words.emplace_back();
    for (const char letter : take_name(list).substr(1)) {
      const bool is_capital = letter >= 'A' && letter <= 'Z';
      word += is_capital && !word.empty() ? "-" : "";
      word += is_capital ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
  }
  return words;
}

std::int64_t build_time(const char* path) {
  struct stat facts {};
  return stat(path, &facts) == 0 ? facts.st_mtime : 0;
}

std::string progress_line(const Progress& progress) {
  return tagged_line("progress", progress);
}

std::string error_line(const Error& error) {
  return tagged_line("error", error);
}

std::string failed_answer_line(const Answer& empty, const Error& error) {
  Writer writer;
  writer.raw("{").put_fields(empty);
  writer.put_field("error", error);
  return writer.raw("}").finish();
}

}  // namespace akin::wire
