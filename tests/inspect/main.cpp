// Prints what inspect() finds from inside the decoders' sandbox, for
// tests/system/test_inspect_*.py. Usage: akin-inspect FILE...     a line of JSON each; "has" is
// what the first file lacks of it

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>
#include <vector>

#include "daemon/workers/sandbox.hpp"
#include "libsig/decode/inspect/inspect.hpp"

namespace {

constexpr std::array kFlagNames = {"partly unread", "alpha",   "transparent",     "lossless",
                                   "wide gamut",    "HDR",     "standard tables", "subseconds",
                                   "offset",        "bias",    "bracketed",       "maker note",
                                   "editor",        "history", "modified",        "resized"};

std::string json_of(std::string_view text) {
  std::string json = "\"";
  for (const unsigned char letter : text) {
    json += fmt::format("\\u{:04x}", letter);
  }
  return json + '"';
}

void print(const sig::FileInfo& info, const sig::FileInfo& first) {
  std::vector<std::string_view> flags;
  for (std::size_t flag = 0; flag < kFlagNames.size(); ++flag) {
    if (info.has(static_cast<sig::Flag>(flag))) {
      flags.emplace_back(kFlagNames[flag]);
    }
  }

  fmt::print(R"({{"known": {}, "damage": "{}", "has": {}, "flags": {}, "digest": {}, )",
             info.is_known(), phrase_for(info.damage), lacks(first, info), flags,
             info.picture_digest);
  fmt::print(R"("frames": {}, "bits": {}, "model": {}, "chroma": {}, "tail": {}, "run": {}, )",
             info.frames, info.bits, static_cast<int>(info.color_model),
             static_cast<int>(info.chroma), info.zero_tail, info.zero_run);
  fmt::print(R"("taken": [{}, {}, {}], "place": [{}, {}], "exposure": [{}, {}, {}, {}], )",
             info.taken, info.taken_microseconds, info.utc_offset_minutes, info.latitude,
             info.longitude, info.exposure_microseconds, info.f_number_hundredths, info.iso,
             info.bias_hundredths);
  fmt::print(R"("rating": {}, "camera": {}, "software": {}}}{})", info.rating,
             json_of(info.camera()), json_of(info.software()), '\n');
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): a test's failure may well be an abort.
int main(int count, char** arguments) {
  std::vector<int> files;
  for (const char* path : std::span(arguments, count).subspan(1)) {
    files.push_back(open(path, O_RDONLY | O_CLOEXEC));
  }
  akind::enter_sandbox();

  sig::FileInfo first;
  for (const int& file : files) {
    const sig::FileInfo info = sig::inspect(file);
    first = &file == files.data() ? info : first;
    print(info, first);
  }

  // The sandbox would refuse some of what exit handlers do, such as a sanitizer's check for leaks.
  std::_Exit(std::fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
