#include "client/protocol/wire.hpp"
#include "client/protocol/wire/reader.hpp"

namespace akin::wire {
namespace {

void check_version(Reader& reader, std::int64_t own_build) {
  const Reader::Value* version = reader.top().if_contains("v");
  if (version == nullptr || !version->is_int64() || version->get_int64() != kProtocolVersion) {
    throw Error(ErrorCode::kUnsupportedVersion,
                "this daemon needs \"v\":" + std::to_string(kProtocolVersion) + " in each request");
  }

  if (reader.read<std::int64_t>("build") > own_build) {
    throw Error(ErrorCode::kUnsupportedVersion, "this daemon is of an older build than the client");
  }
}

template <typename... R>
Request read_request(Reader& reader, std::string_view op, std::type_identity<std::variant<R...>>) {
  Request request;
  const auto read = [&](auto& target) {
    reader.get_fields(reader.top(), target, {"v", "op", "build"});
    return true;
  };
  if (((op == R::kOp && read(request.emplace<R>())) || ...)) {
    return request;
  }

  std::string reason = "\"op\" is " + quoted_excerpt(op) + ", but must be one of:";
  (reason.append(" ").append(R::kOp), ...);
  throw Error(ErrorCode::kUnknownRequest, reason);
}

}  // namespace

Request parse_request(std::string_view line, std::int64_t own_build) {
  if (line.size() > kMaxRequestBytes) {
    throw Error(ErrorCode::kTooLarge,
                "a request may take " + std::to_string(kMaxRequestBytes >> 20) + " MiB at most");
  }

  Reader reader(line, Reader::Source::kRequest);
  const auto op = reader.read<std::string>("op");
  // Any release must be able to stop any other.
  if (op == Stop::kOp) {
    return Stop{reader.read<bool>("replace")};
  }
  check_version(reader, own_build);
  return read_request(reader, op, std::type_identity<Request>());
}

Record parse_record(std::string_view line) {
  Reader reader(line, Reader::Source::kRecordFile);
  Record record;
  reader.get_fields(reader.top(), record);
  return record;
}

}  // namespace akin::wire
