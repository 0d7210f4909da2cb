#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "akin/protocol.hpp"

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

/// Defined for every request's Result.
template <typename Result>
std::string result_line(const Result& result);

/// Defined for every request's Item.
template <typename Item>
std::string item_line(const Item& item);

std::string progress_line(const Progress& progress);
std::string error_line(const Error& error);

// The client's side.

/// Defined for every request. `build` is that of the daemon which the client would start, or 0.
template <typename R>
std::string request_line(const R& request, std::int64_t build = 0);

template <typename Item>
struct Listed {
  Item item;
};

template <typename R>
using Reply = std::variant<Progress, Listed<ItemOf<R>>, typename R::Result, Error>;

/// Passes over fields that it does not know, which a newer daemon may send. An enumerator that it
/// does not know leaves its field at the default.
template <typename R>
Reply<R> parse_reply(std::string_view line);

/// A Result or an Item by itself, as --json prints it.
template <typename Value>
std::string json_line(const Value& value);

/// What --json prints in place of the answer to a query that failed.
std::string failed_answer_line(const Path& example, const Error& error);

/// Reads a line that json_line() made of a Record, passing over added fields. Throws Error.
Record parse_record(std::string_view line);

}  // namespace akin::wire
