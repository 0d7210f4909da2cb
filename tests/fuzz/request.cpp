// Any line is refused with an error that can be sent, or is a request that survives a round trip.

#include <cstdint>
#include <cstdlib>

#include "client/protocol/wire.hpp"
#include "client/protocol/wire/reader.hpp"

namespace {

std::string line_of(const akin::Request& request) {
  return std::visit([](const auto& each) { return akin::wire::request_line(each); }, request);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string line;
  try {
    line = line_of(akin::wire::parse_request({reinterpret_cast<const char*>(data), size}));
  } catch (const akin::Error& error) {
    using akin::wire::Reader;
    Reader(akin::wire::error_line(error), Reader::Source::kReply).read_error();
    return 0;
  }

  if (line_of(akin::wire::parse_request(line)) != line) {
    std::abort();
  }
  return 0;
}
