// The walks over every format's structure and tags. Start it on a folder of small tagged pictures.

#include <cstdlib>

#include "libsig/decode/inspect/inspect.hpp"
#include "libsig/decode/source.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sig::Source source({data, size});
  const auto no_codec = [](sig::Source&) {
    return tl::unexpected(sig::DecodeError{sig::DecodeError::Cause::kUnsupported, ""});
  };
  const sig::FileInfo info = sig::decode_and_inspect(source, no_codec).info;

  // A file lacks nothing of itself, but for what was not read.
  for (const std::string_view word : sig::lacks(info, info)) {
    if (word != "unread data" && word != "raw data") {
      std::abort();
    }
  }
  return 0;
}
