#include "client/cli/labels.hpp"

#include "tests/unit/client/refusal.hpp"

using namespace akin;

TEST_CASE("a table of labels reads the same however it was saved") {
  const std::string csv =
      GENERATE("path,labels,split\n\"a,1.jpg\",sea sky,\n/p/b.jpg,sky,query\n",
               "\xef\xbb\xbfpath,labels,split\r\n\"a,1.jpg\",sea sky,train\r\n/p/b.jpg,sky,query",
               "path,labels,split\r\"a,1.jpg\",sea sky\r/p/b.jpg,sky,query\r",
               "sep=;\nSplit;Path;Notes;Labels\n;a,1.jpg;x;Sky, Sea\n;;;\n\nQuery;/p/b.jpg;;sky\n",
               "My birds\n\n path\t "
               "labels\tsplit\na,1.jpg\tsky\u00a0sea\t\nfile:///p/b.jpg\tsky\tquery\t\t\n",
               "path,labels,split\n\"a,1.jpg\",sky,\n/p/"
               "b.jpg,sky,query\npath,labels,split\n\"a,1.jpg\",\"sea\nsky\",\n");
  const std::vector<LabelledFile> files = cli::parse_labels(csv, "/here");

  REQUIRE(files.size() == 2);
  CHECK(files[0].path == "/here/a,1.jpg");
  CHECK(files[0].labels == std::vector<std::string>{"sea", "sky"});
  CHECK_FALSE(files[0].query);
  CHECK(files[1].path == "/p/b.jpg");
  CHECK(files[1].labels == std::vector<std::string>{"sky"});
  CHECK(files[1].query);
}

TEST_CASE("a label is one label in any letter case, and however its accents were typed") {
  const std::string csv = "path,labels\na,\u00c9t\u00e9 e\u0301te\u0301 \u200b\u00c9T\u00c9\n";
  CHECK(cli::parse_labels(csv, "/").at(0).labels == std::vector<std::string>{"\u00e9t\u00e9"});
}

TEST_CASE("a mistake in a table of labels names its line") {
  const auto [csv, words] = GENERATE(table<std::string, const char*>({
      {"", "line 1: expected a header"},
      {"file,tags\na.jpg,sky\n", "line 1: expected a header"},
      {std::string("p\0a\0t\0h\0", 8), "UTF-16"},
      {"path,labels\n", "line 1: no file is listed"},
      {"path,labels\r\n\r\na.jpg,\"x\r\ny\"\r\nb.jpg,sea,sky\r\n", "line 5: more cells"},
      {"path,labels\na.jpg,x\n,sky\n", "line 3: the path is empty"},
      {"path,labels\na.jpg,x\n\"b.jpg,sky\nc.jpg,sea\n", "line 3: a stray or unclosed quote"},
      {"path,labels\na.jpg,\xe9t\xe9\n", "line 2: the labels are not UTF-8"},
      {"path,labels,split\na.jpg,x,train\nb.jpg,x,test\n", "line 3: the split is \"test\""},
  }));
  CHECK(mentions(refusal_of([&csv = csv] { cli::parse_labels(csv, "/"); }), words));
}
