#include "client/protocol/wire.hpp"

#include <random>

#include "client/protocol/base64.hpp"
#include "client/protocol/utf8.hpp"
#include "client/protocol/wire/reader.hpp"
#include "tests/unit/client/refusal.hpp"

using namespace akin;

namespace {

Error request_refusal(const std::string& line) {
  return refusal_of([&] { wire::parse_request(line); });
}

wire::Reader reply(const std::string& line) {
  return {line, wire::Reader::Source::kReply};
}

struct Filter {
  std::vector<Relation> relations;
  AKIN_FIELDS(relations);
};

std::string record_with(const std::string& fields) {
  return R"({"path":"/a","width":4,"height":3,)" + fields + "}";
}

std::string random_name(std::mt19937& random) {
  std::string name = "/";
  for (std::size_t length = random() % 12; length > 0; --length) {
    name += static_cast<char>(1 + random() % 255);
  }
  return name;
}

}  // namespace

TEST_CASE("a request typed by hand takes defaults for what it leaves out") {
  const auto find = std::get<Find>(wire::parse_request(
      R"({"v":1,"op":"find","examples":["/p/a.jpg",{"path_base64":"L/8="},{"bytes":"AAEC"}],)"
      R"("in":["/p",{"path_base64":"L/4="}],"in_base64":null,"by":null})"));

  REQUIRE(find.examples.size() == 3);
  CHECK(find.examples[0].path == "/p/a.jpg");
  CHECK(find.examples[1].path == "/\xff");
  CHECK(find.examples[2].bytes == Bytes{std::byte{0}, std::byte{1}, std::byte{2}});
  CHECK(find.in == std::vector<Path>{"/p", "/\xfe"});
  CHECK(find.count == 20);
  CHECK(find.wait);
}

TEST_CASE("pixels and vectors travel as plain bytes") {
  const Raster raster{1, 1, 1, 16, {std::byte{1}, std::byte{2}}};
  const std::string line = wire::request_line(Signature{{{}, {}, raster}});
  CHECK(std::get<Signature>(wire::parse_request(line)).example.pixels.value().tie_fields() ==
        raster.tie_fields());

  const std::string item = wire::item_line(Vector{"/a", {1, -2}});
  CHECK(item.find(R"("values":"AACAPwAAAMA=")") != std::string::npos);
  CHECK(wire::Reader(item, wire::Reader::Source::kReply).read<Vector>("item").values ==
        std::vector<float>{1, -2});
}

TEST_CASE("a bad request is refused with the field at fault named") {
  const auto [fields, words] = GENERATE(table<const char*, const char*>({
      {R"("exmaples":[])", R"(no field "exmaples")"},
      {R"("count_base64":"")", R"(no field "count_base64")"},
      {R"("examples":"/a")", R"("examples" must be a list)"},
      {R"("examples":["/a",7])", R"("examples[1]" must be a path)"},
      {R"("examples":[{}])", R"("examples[0].path" is missing)"},
      {R"("examples":[{"path":"/a","bytes":""}])", R"("examples[0]" must be a path)"},
      {R"("examples":[{"pixels":{},"bytes":""}])", R"("examples[0]" must be a path)"},
      {R"("examples":[{"bytes":"a b"}])", R"("examples[0].bytes" must be base64)"},
      {R"("examples":["a.jpg"])", "must be an absolute path"},
      {R"("in":["/a\u0000b"])", R"("in[0]" holds a NUL)"},
      {R"("in_base64":["LwA="])", "holds a NUL"},
      {R"("count":-1)", R"("count" must be a whole number)"},
      {R"("count":1.5)", R"("count" must be a whole number)"},
      {R"("count":4294967296)", R"("count" must be a whole number)"},
      {R"("wait":"yes")", R"("wait" must be true or false)"},
      {R"("in":[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]])", "too deep"},
      {R"("by":"a"} {)", "not JSON"},
  }));
  const Error error = request_refusal(std::string(R"({"v":1,"op":"find",)") + fields + "}");
  CHECK(error.code() == ErrorCode::kBadRequest);
  CHECK(mentions(error, words));
}

TEST_CASE("versions, builds and unknown requests have codes of their own") {
  CHECK(request_refusal(R"({"op":"wait"})").code() == ErrorCode::kUnsupportedVersion);
  CHECK(request_refusal(R"({"v":2,"op":"new","x":1})").code() == ErrorCode::kUnsupportedVersion);
  CHECK(request_refusal(R"({"v":1,"op":"new"})").code() == ErrorCode::kUnknownRequest);
  CHECK(request_refusal("[]").code() == ErrorCode::kBadRequest);
  CHECK(std::holds_alternative<Stop>(wire::parse_request(R"({"v":9,"op":"stop","x":1})")));

  const std::string line = wire::request_line(Wait(), 100);
  CHECK(std::holds_alternative<Wait>(wire::parse_request(line, 100)));
  CHECK(refusal_of([&] { wire::parse_request(line, 99); }).code() ==
        ErrorCode::kUnsupportedVersion);
}

TEST_CASE("a short request that would take gigabytes is refused") {
  std::string line = R"({"v":1,"op":"import","records":[)";
  for (int record = 0; record < 2'500'000; ++record) {
    line += "{},";
  }
  CHECK(request_refusal(line + "{}]}").code() == ErrorCode::kTooLarge);
}

TEST_CASE("any bytes in a path survive both directions, in valid JSON") {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const Path path = random_name(random);
    const Dupes request{.folders = {"/plain", path}, .against = path};
    const auto dupes = std::get<Dupes>(wire::parse_request(wire::request_line(request)));
    REQUIRE(dupes.folders == request.folders);
    REQUIRE(dupes.against == path);

    Answer answer;
    answer.matches.emplace_back().path = path;
    const std::string line = wire::result_line(answer);
    REQUIRE(line.find('\n') == line.size() - 1);
    REQUIRE((line.find("path_base64") == std::string::npos) == is_utf8(path.native()));
    REQUIRE(reply(line).read<Answer>("result").matches.at(0).path == path);

    const Error error = reply(wire::error_line({ErrorCode::kNotAPicture, path})).read_error();
    REQUIRE(error.code() == ErrorCode::kNotAPicture);
    REQUIRE(error.what() == to_utf8(path.native()));
  }
}

TEST_CASE("an answer is written as the manual shows it") {
  Answer answer;
  answer.examples = {"/p/a.jpg"};
  answer.matches = {{{"/p/b.jpg", 640, 480, 51234, 7}, Relation::kCopy, 0.98F, {"smaller"}}};
  CHECK(wire::json_line(answer) ==
        R"({"examples":["/p/a.jpg"],"pending":0,"matches":[{"path":"/p/b.jpg","width":640,)"
        R"("height":480,"size":51234,"modified":7,"relation":"copy","score":0.98,)"
        R"("differences":["smaller"]}],"borrowed":[],"offline":[]})"
        "\n");
}

TEST_CASE("a file in a group says only what applies to it, and is read back the same") {
  Group group{.files = std::vector<Match>(2), .why = "it is whole"};
  group.files[0].path = "/a";
  group.files[1] = {{"/b"}, Relation::kCopy, 1, {}, "cut short", {"/\xff"}, false, {"crop"}};

  const std::string line = wire::tagged_line("item", group);
  CHECK(line.find(R"("differences":[]},{"path":"/b")") != std::string::npos);
  CHECK(line.find(R"("redundant":false,"has":["crop"]})") != std::string::npos);

  const auto read = reply(line).read<Group>("item");
  CHECK(read.why == group.why);
  CHECK_FALSE(read.files.at(0).redundant.has_value());
  CHECK(wire::tagged_line("item", read) == line);
}

TEST_CASE("a client passes over what a newer daemon adds") {
  CHECK(reply(R"({"result":{"count":3,"new":[]}})").read<Count>("result").count == 3);
  CHECK(reply(R"({"error":{"code":"new","reason":"why"}})").read_error().code() ==
        ErrorCode::kFailed);

  const auto answer =
      reply(R"({"result":{"matches":[{"path":"/a","relation":"new"}]}})").read<Answer>("result");
  CHECK(answer.matches.at(0).relation == Relation::kSimilar);
  CHECK(wire::parse_record(record_with(R"("size":3,"modified":0,"new":1)")).size == 3);
}

TEST_CASE("an unknown enumerator in a request is refused with the known ones") {
  const auto read = [](const char* line) {
    return wire::Reader(line, wire::Reader::Source::kRequest).read<Filter>("filter");
  };
  CHECK(read(R"({"filter":{"relations":["copy"]}})").relations == std::vector{Relation::kCopy});

  const Error error = refusal_of([&] { read(R"({"filter":{"relations":["copy","cpy"]}})"); });
  CHECK(error.code() == ErrorCode::kBadRequest);
  CHECK(mentions(error, R"("filter.relations[1]" is "cpy", but must be one of: identical copy)"));
}

TEST_CASE("a record is refused if a fact of its file is absent or would be rounded") {
  const auto [fields, words] = GENERATE(table<const char*, const char*>({
      {R"("size":null,"modified":1)", R"(size" must not be null)"},
      {R"("size":1)", R"(modified" is missing)"},
      {R"("size":1,"modified":1700000000123456789.0)", R"(modified" has a decimal point)"},
      {R"("size":1,"modified":-1.7e18)", "would be rounded"},
      {R"("size":9007199254740993.0,"modified":1)", R"(size" has a decimal point)"},
  }));
  const std::string record = record_with(fields);
  CHECK(mentions(refusal_of([&] { wire::parse_record(record); }), words));
  CHECK(mentions(request_refusal(R"({"v":1,"op":"import","records":[)" + record + "]}"), words));
}

TEST_CASE("a whole number with a decimal point is read exactly or not at all") {
  std::mt19937_64 random(1);
  int accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    const auto number = static_cast<std::int64_t>(random()) >> (random() % 64);
    const std::string text = std::to_string(number) + "." + std::string(1 + random() % 4, '0');
    try {
      const auto read = reply(R"({"n":)" + text + "}").read<std::int64_t>("n");
      REQUIRE(read == number);
      ++accepted;
    } catch (const Error&) {
      REQUIRE(std::abs(number) > UINT32_MAX);
    }
  }
  CHECK(accepted > 1000);
}

TEST_CASE("base64 gives back bytes of every length") {
  for (Bytes bytes; bytes.size() < 9; bytes.push_back(std::byte(250 - 31 * bytes.size()))) {
    std::string text;
    append_base64(text, bytes);
    CHECK(from_base64(text) == bytes);
  }
  CHECK_FALSE(from_base64("AAAAA"));
  CHECK_FALSE(from_base64("AA=A"));
}
