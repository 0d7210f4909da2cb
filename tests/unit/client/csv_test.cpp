#include "client/protocol/csv.hpp"

#include <random>
#include "tests/unit/catch.hpp"

namespace akin {

TEST_CASE("any cells come back from a table as they were written") {
  constexpr std::string_view kLetters = "a ,;\"\t\r\n\xff";
  std::mt19937 random(1);
  std::vector<std::vector<std::string>> rows(200);
  std::string text;
  for (auto& cells : rows) {
    cells.resize(1 + random() % 4);
    for (std::string& cell : cells) {
      std::generate_n(std::back_inserter(cell), random() % 6,
                      [&] { return kLetters[random() % kLetters.size()]; });
    }
    text += csv_line(cells);
  }

  const CsvTable table = read_csv(text);
  CHECK_FALSE(table.broken_line);
  REQUIRE(table.rows.size() == rows.size());
  for (std::size_t at = 0; at < rows.size(); ++at) {
    CHECK(table.rows[at].cells == rows[at]);
  }
}

}  // namespace akin
