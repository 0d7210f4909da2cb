#include "client/text/arguments.hpp"
#include "client/text/file_uri.hpp"
#include "client/text/phrases.hpp"
#include "tests/unit/client/refusal.hpp"

using namespace akin;

TEST_CASE("names cannot steer a terminal or reorder a line") {
  CHECK(printable("café 写真.jpg") == "café 写真.jpg");
  CHECK(printable("a\nb\x1b[2J\x7f") == R"(a\nb\x1b[2J\x7f)");
  CHECK(printable("\xc2\x9b \xff \xed\xa0\x80") == R"(\u009b \xff \xed\xa0\x80)");
  const std::string right_to_left = {'\xe2', '\x80', '\xae'};
  CHECK(printable(right_to_left + "gpj.exe") == R"(\u202egpj.exe)");
}

TEST_CASE("sizes and counts read as a file manager's do") {
  CHECK(size_phrase(999) == "999 B");
  CHECK(size_phrase(51'234) == "51.2 kB");
  CHECK(size_phrase(999'990) == "1.0 MB");
  CHECK(size_phrase(UINT64_MAX) == "18.4 EB");
  CHECK(count_phrase(1, "file") == "1 file");
  CHECK(count_phrase(1'002'030, "file") == "1,002,030 files");
}

TEST_CASE("a file URI gives back every byte of its path") {
  std::string name = "/";
  for (int byte = 1; byte < 256; ++byte) {
    name += static_cast<char>(byte);
  }
  CHECK(path_from(file_uri(name)).native() == name);
  CHECK(file_uri("/a b/é%") == "file:///a%20b/%C3%A9%25");
  CHECK(path_from("file://localhost/100%.jpg%2") == "/100%.jpg%2");
  CHECK(path_from(file_uri(name, host_name())).native() == name);
  CHECK(path_from("File:/a%20b#1 2") == "/a b#1 2");
  CHECK(path_from("notes:/a%20b") == std::filesystem::absolute("notes:/a%20b"));
  CHECK(path_from("/saved/http://a") == "/saved/http://a");
  CHECK(mentions(refusal_of([] { path_from("file://"); }), "no file on this machine"));
  CHECK(
      mentions(refusal_of([] { path_from("file://other.invalid/a"); }), "no file on this machine"));
  CHECK(mentions(refusal_of([] { path_from("file:///a%00"); }), "NUL"));
}
