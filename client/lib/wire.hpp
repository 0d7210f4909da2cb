#pragma once

#include <string>
#include <string_view>

#include "akin/protocol.hpp"

/// The protocol's types as JSON lines. A request is {"v":1,"op":"find",...}. It is answered by any
/// number of {"progress":...} and {"item":...} lines, then by one {"result":...} or {"error":...}.
/// The functions that make a line end it with a newline.
namespace akin::wire {

/// Throws Error, with the field at fault named.
Request parse_request(std::string_view line);

/// Defined for every request's Result.
template <typename Result>
std::string result_line(const Result& result);

/// Defined for every request's Item.
template <typename Item>
std::string item_line(const Item& item);

std::string progress_line(const Progress& progress);
std::string error_line(const Error& error);

}  // namespace akin::wire
