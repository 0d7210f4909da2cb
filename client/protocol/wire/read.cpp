#include "client/protocol/requests.hpp"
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

  std::int64_t build = 0;
  reader.get_field(reader.top(), "build", build);
  if (build > own_build) {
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

template <typename T>
T read_tagged(Reader& reader, std::string_view tag) {
  T value{};
  reader.get_field(reader.top(), tag, value);
  return value;
}

Error read_error(Reader& reader) {
  const auto refusal = read_tagged<Refusal>(reader, "error");
  const auto& codes = spellings<ErrorCode>();
  const auto found = std::ranges::find(codes, refusal.code);
  return {found == codes.end() ? ErrorCode::kFailed : static_cast<ErrorCode>(found - codes.begin()),
          refusal.reason};
}

}  // namespace

Request parse_request(std::string_view line, std::int64_t own_build) {
  if (line.size() > kMaxRequestBytes) {
    throw Error(ErrorCode::kTooLarge,
                "a request may take " + std::to_string(kMaxRequestBytes >> 20) + " MiB at most");
  }

  Reader reader(line, /*strict=*/true);
  const auto op = read_tagged<std::string>(reader, "op");
  // Any release must be able to stop any other.
  if (op == Stop::kOp) {
    return Stop();
  }
  check_version(reader, own_build);
  return read_request(reader, op, std::type_identity<Request>());
}

template <typename R>
Reply<R> parse_reply(std::string_view line) {
  Reader reader(line, /*strict=*/false);
  if (reader.top().contains("result")) {
    return read_tagged<typename R::Result>(reader, "result");
  }
  if (reader.top().contains("item")) {
    return Listed<ItemOf<R>>{read_tagged<ItemOf<R>>(reader, "item")};
  }
  if (reader.top().contains("error")) {
    return read_error(reader);
  }
  return read_tagged<Progress>(reader, "progress");
}

Record parse_record(std::string_view line) {
  Reader reader(line, /*strict=*/false);
  Record record;
  reader.get_fields(reader.top(), record);
  return record;
}

#define AKIN_READ_REPLY(R) template Reply<R> parse_reply<R>(std::string_view)
AKIN_FOR_EACH_REQUEST(AKIN_READ_REPLY);

}  // namespace akin::wire
