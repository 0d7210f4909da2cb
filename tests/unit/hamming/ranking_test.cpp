#include "libsig/match/hamming/ranking.hpp"

#include <algorithm>
#include <bit>
#include <random>

#include "libsig/match/hamming/nearest.hpp"
#include "libsig/match/hamming/shared_scan.hpp"
#include "tests/unit/vector_units.hpp"

namespace sig {
namespace {

using Random = std::mt19937_64;

/// Codes with few enough free bits that ties are common.
struct Collection {
  Collection(std::size_t rows, Random& random) : among(rows, false) {
    const std::uint64_t free_bits =
        random() % 2 == 0 ? ~std::uint64_t{0} : random() & 0x5555555555555555;
    const std::uint64_t one_in = random() % 3 == 0 ? 20 : 1 + random() % 2;
    for (Row row = 0; row < rows; ++row) {
      for (auto& column : properties) {
        column.push_back(random() & free_bits);
      }
      hashes.push_back(random() & free_bits);
      tie_breakers.push_back(random() % 8);
      if (random() % one_in == 0) {
        among.insert(row);
      }
    }
  }

  ShortCodeColumns columns() const {
    return {{properties[0], properties[1], properties[2]}, hashes, tie_breakers};
  }

  std::array<std::vector<std::uint32_t>, 3> properties;
  std::vector<std::uint64_t> hashes;
  std::vector<std::uint32_t> tie_breakers;
  RowSet among;
};

ShortCodes any_codes(Random& random) {
  const auto word = [&] { return static_cast<std::uint32_t>(random()); };
  return {{word(), word(), word()}, random()};
}

int plain_distance(const Collection& all, Row row, Ranking::Mix mix,
                   std::span<const ShortCodes> like) {
  int sum = 0;
  for (const ShortCodes& example : like) {
    for (int code = 0; code < 3; ++code) {
      sum += mix[code] ? std::popcount(all.properties[code][row] ^ example.properties[code]) : 0;
    }
    sum += mix[3] ? std::popcount(all.hashes[row] ^ example.hash) : 0;
  }
  return sum;
}

std::vector<Row> plain_rank(const Ranking& ranking, const Collection& all,
                            std::span<const ShortCodes> like, std::size_t count) {
  std::vector<Row> rows = all.among.members();
  std::ranges::stable_sort(rows, {}, [&](Row row) { return all.tie_breakers[row]; });
  for (const Ranking::Stage& stage : ranking.stages) {
    std::ranges::stable_sort(rows, {}, [&](Row row) {
      long key = 0;
      for (const Ranking::Mix mix : stage.levels) {
        key = key * 1000 + plain_distance(all, row, mix, like);
      }
      return key;
    });
    rows.resize(std::min(rows.size(), stage.keep));
  }
  rows.resize(std::min(rows.size(), count));
  return rows;
}

std::vector<Neighbor> plain_nearest(std::span<const std::uint64_t> codes, std::uint64_t query,
                                    std::size_t count, const RowSet& among) {
  std::vector<Neighbor> all;
  for (const Row row : among.members()) {
    all.push_back({static_cast<std::uint32_t>(std::popcount(codes[row] ^ query)), row});
  }
  count = std::min(count, all.size());
  std::ranges::partial_sort(all, all.begin() + count, {}, [](const Neighbor& neighbor) {
    return std::pair(neighbor.distance, neighbor.row);
  });
  all.resize(count);
  return all;
}

std::vector<Row> rows_of(const std::vector<Ranked>& ranked) {
  std::vector<Row> rows(ranked.size());
  std::ranges::transform(ranked, rows.begin(), &Ranked::row);
  return rows;
}

TEST_CASE("every vector target ranks as a plain loop does") {
  on_every_target([&] {
    Random random(1);
    for (int round = 0; round < 40; ++round) {
      // The largest are long enough for the cut-off to settle.
      const Collection all(random() % (round % 8 == 1   ? 20'000
                                       : round % 2 == 0 ? 1500
                                                        : 140),
                           random);
      const std::size_t count = random() % (round % 3 == 0 ? 2000 : 30);
      std::vector<ShortCodes> like(round % 5 == 0 ? 3 : 1);
      std::ranges::generate(like, [&] { return any_codes(random); });
      CAPTURE(round);

      REQUIRE(nearest(all.hashes, like[0].hash, count, all.among) ==
              plain_nearest(all.hashes, like[0].hash, count, all.among));
      for (const char* text :
           {"hash", "shape", "color+shape", "color+texture+shape", "texture+hash",
            "color,texture,shape", "color:50,shape", "color,hash:90,shape+texture:40,color"}) {
        CAPTURE(text);
        const Ranking ranking = Ranking::parse(text).value();
        REQUIRE(rows_of(rank(ranking, all.columns(), like, {}, count, all.among)) ==
                plain_rank(ranking, all, like, count));
      }
    }
  });
}

TEST_CASE("every vector target adds up terms of several weights as a plain loop does") {
  on_every_target([] {
    Random random(5);
    for (int round = 0; round < 10; ++round) {
      const Collection all(500 + random() % 500, random);
      Level level;
      for (const std::uint32_t weight : {3, 3, 1, 700}) {
        const ShortCodes codes = any_codes(random);
        level.narrow.push_back({all.properties[weight % 3].data(), codes.properties[0], weight});
        level.wide.push_back({all.hashes.data(), codes.hash, weight});
      }
      std::vector<Row> rows = all.among.members();
      std::ranges::stable_sort(rows, {}, [&](Row row) { return level.distance(row); });
      std::vector<Neighbor> expected;
      for (const Row row : std::span(rows).first(10)) {
        expected.push_back({level.distance(row), row});
      }

      REQUIRE(nearest(level, expected.size(), all.among, Ties::kFirstRows) == expected);
    }
  });
}

TEST_CASE("a scan shared between queries keeps the rows that each ranks first, and one to spare") {
  on_every_target([] {
    Random random(3);
    for (int round = 0; round < 12; ++round) {
      const Collection all(random() % (round % 4 == 1 ? 9000 : 1200), random);
      const std::size_t count = 1 + random() % 30;
      std::vector<ShortCodes> examples(3);
      std::ranges::generate(examples, [&] { return any_codes(random); });

      for (const char* text :
           {"hash", "color,texture,shape", "color+texture+shape+hash", "shape+hash:50,color"}) {
        CAPTURE(round, text);
        const Ranking ranking = Ranking::parse(text).value();
        const auto kept = contenders(ranking, all.columns(), examples, count, all.among);
        for (std::size_t at = 0; at < examples.size(); ++at) {
          const auto example = std::span(examples).subspan(at, 1);
          RowSet few(all.among.rows(), false);
          for (const Row row : kept[at].value()) {
            few.insert(row);
          }
          RowSet every = all.among;
          for (const Ranked best : rank(ranking, all.columns(), example, {}, 1, every)) {
            few.erase(best.row);
            every.erase(best.row);
          }
          REQUIRE(rows_of(rank(ranking, all.columns(), example, {}, count, few)) ==
                  rows_of(rank(ranking, all.columns(), example, {}, count, every)));
        }
      }
    }
  });
}

TEST_CASE("a set of rows is counted and listed alike, whatever its runs") {
  Random random(4);
  for (int round = 0; round < 50; ++round) {
    RowSet set(1 + random() % 9000, round % 2 == 0);
    for (int run = 0; run < round % 7; ++run) {
      const Row first = random() % set.rows();
      set.assign(first, random() % (set.rows() - first + 1), random() % 2 == 0);
    }
    std::vector<Row> members;
    for (Row row = 0; row < set.rows(); ++row) {
      members.insert(members.end(), set.contains(row) ? 1 : 0, row);
    }

    REQUIRE(set.members() == members);
    REQUIRE(set.count() == members.size());
    REQUIRE(set.empty() == members.empty());
  }
}

TEST_CASE("a scan shared between threads gives the same rows") {
  Random random(2);
  std::vector<std::uint64_t> codes(4'000'037);
  std::ranges::generate(codes, [&] { return random() & 0xfffff; });
  const RowSet among(codes.size(), true);

  CHECK(nearest(codes, 5, 300, among) == plain_nearest(codes, 5, 300, among));
}

TEST_CASE("an unwanted example pushes its neighbours down, and the wanted one still leads") {
  const std::vector<std::uint64_t> hashes{0x000f, 0xf000, 0, ~std::uint64_t{0xff}};
  const std::vector<std::uint32_t> tie_breakers(hashes.size());
  const std::array like{ShortCodes{{}, 0}};
  const std::array unlike{ShortCodes{{}, 0xff}};

  const auto ranked = rank(Ranking::parse("hash").value(), {{}, hashes, tie_breakers}, like, unlike,
                           4, RowSet(4, true));

  CHECK(rows_of(ranked) == std::vector<Row>{2, 1, 0, 3});
}

TEST_CASE("a ranking may be typed in any case, with spaces, and in British spelling") {
  const Ranking ranking = Ranking::parse(" Colour + HASH : 7 , shape").value();

  REQUIRE(ranking.stages.size() == 2);
  CHECK(ranking.stages[0].levels == std::vector<Ranking::Mix>{0b1001});
  CHECK(ranking.stages[0].keep == 7);
  CHECK(ranking.stages[1].levels == std::vector<Ranking::Mix>{0b0100});
}

TEST_CASE("a mistyped ranking is refused with the forms that work") {
  for (const char* text : {"", "colr", "color,", "color+", "color+color", "color:", "color:0",
                           "color:-1", "color:2x", "color:1:2", "color:99999999999"}) {
    CAPTURE(text);
    const auto ranking = Ranking::parse(text);
    REQUIRE_FALSE(ranking.has_value());
    CHECK(ranking.error().find("color:200,shape") != std::string::npos);
  }
}

}  // namespace
}  // namespace sig
