#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "akin/protocol.hpp"
#include "client/protocol/wire/writer.hpp"

/// The protocol's types as JSON lines. A request is {"v":1,"op":"find",...}. It is answered by any
/// number of {"progress":...} and {"item":...} lines, then by one {"result":...} or {"error":...}.
/// The functions that make a line end it with a newline.
namespace akin::wire {

/// When the program at `path` was built or installed, in seconds since 1970; 0 if it is not there.
std::int64_t build_time(const char* path);

// The daemon's side.

/// Throws Error, with the field at fault named. `own_build` is the daemon's build_time(): a client
/// that would start a later build is told kUnsupportedVersion, and then replaces this daemon.
Request parse_request(std::string_view line, std::int64_t own_build = INT64_MAX);

std::string result_line(const auto& result) {
  return tagged_line("result", result);
}

std::string item_line(const auto& item) {
  return tagged_line("item", item);
}

std::string progress_line(const Progress& progress);
std::string error_line(const Error& error);

// The client's side. It reads the replies with a Reader.

/// `build` is that of the daemon which the client would start, or 0.
template <typename R>
std::string request_line(const R& request, std::int64_t build = 0) {
  Writer writer;
  writer.raw("{").put_field("v", kProtocolVersion);
  writer.put_field("op", std::string(R::kOp));
  if (build != 0) {
    writer.put_field("build", build);
  }
  writer.put_fields(request);
  return writer.raw("}").finish();
}

/// A Result or an Item by itself, as --json prints it.
std::string json_line(const auto& value) {
  Writer writer;
  writer.put(value);
  return writer.finish();
}

/// What --json prints in place of the answer to a query that failed.
std::string failed_answer_line(const Answer& empty, const Error& error);

/// Reads a line that json_line() made of a Record, passing over added fields. Throws Error.
Record parse_record(std::string_view line);

}  // namespace akin::wire
