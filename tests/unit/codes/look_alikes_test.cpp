#include <set>

#include "libsig/match/similar/coarse_search.hpp"
#include "tests/unit/codes/clusters.hpp"
#include "tests/unit/vector_units.hpp"

namespace sig {
namespace {

struct Album {
  explicit Album(std::span<const Descriptor> descriptors)
      : table(*model, descriptors), all(descriptors.size(), true) {}

  std::vector<LookAlike> find(const std::vector<Descriptor>& like, std::size_t count,
                              const RowSet& among,
                              const std::vector<Descriptor>& unlike = {}) const {
    return look_alikes(*model, table.columns(), encoded(like), encoded(unlike), count, among);
  }

  std::vector<Codes> encoded(const std::vector<Descriptor>& descriptors) const {
    std::vector<Codes> codes(descriptors.size());
    std::ranges::transform(descriptors, codes.begin(),
                           [&](auto& one) { return model->encode(one); });
    return codes;
  }

  std::shared_ptr<const Model> model = Model::built_in();
  CodeTable table;
  RowSet all;
};

std::ptrdiff_t in_group(const std::vector<LookAlike>& matches, Row group, Row groups) {
  return std::ranges::count(matches, group, [&](LookAlike match) { return match.row % groups; });
}

/// The `count` of `rows` that are nearest to `query` and their equals, a bit at a time.
template <std::size_t kWords>
std::vector<Row> plain_sift(const std::uint64_t* codes, const WeightedCode<kWords>& query,
                            std::size_t count, std::vector<Row> rows) {
  const auto distance = [&](Row row) {
    int sum = 0;
    for (std::size_t at = 0; at < 64 * kWords; ++at) {
      const auto bit = [&](const auto& words) { return int(words[at / 64] >> at % 64 & 1); };
      sum +=
          (bit(codes + row * kWords) ^ bit(query.signs)) * (bit(query.ones) + 2 * bit(query.twos));
    }
    return sum / int((kWords + 3) / 4);
  };
  std::vector<int> distances(rows.size());
  std::ranges::transform(rows, distances.begin(), distance);
  std::ranges::sort(distances);
  std::erase_if(rows, [&](Row row) { return distance(row) > distances.at(count - 1); });
  return rows;
}

TEST_CASE("the coarse stages keep the rows that a plain loop keeps") {
  const int seed = GENERATE(1, 2, 3);
  std::mt19937_64 random(seed);
  std::array<float, kDimensions> values{};
  std::ranges::generate(values, [&] { return std::normal_distribution<float>()(random); });
  const WeightedHash hash{std::span(values).first<kHashBits>()};
  const WeightedWideCode wide(values);

  // Whole blocks, blocks with gaps, empty ones, and a last one that is cut short.
  // The largest has its cut-off guessed from a sample.
  RowSet among(seed < 3 ? 9001 : 170'001, false);
  std::vector<std::uint64_t> hashes(among.rows());
  std::vector<WideCode> codes(among.rows());
  for (Row row = 0; row < among.rows(); ++row) {
    hashes[row] = random();
    std::ranges::generate(codes[row], std::ref(random));
    if (row < 5000 || (row > 6000 && random() % 8 <= row / 256 % 8)) {
      among.insert(row);
    }
  }

  const std::vector<HashBlock> blocks = to_hash_blocks(std::span(hashes).first(8000));

  for (const std::size_t count : {1, 300, 6000}) {
    const auto by_hash = plain_sift(hashes.data(), hash, count, among.members());
    const auto by_wide_code = plain_sift(codes[0].data(), wide, count, among.members());
    on_every_target([&] {
      CHECK((shortlist_of_all({hashes}, hash, count, among) == by_hash));
      CHECK((shortlist_of_all({hashes}, hash, count, among, blocks) == by_hash));
      CHECK((shortlist_of_rows<4>(codes, wide, count, among.members()) == by_wide_code));
    });
  }
}

TEST_CASE("the stages of meaning keep the rows that a plain loop keeps") {
  std::mt19937_64 random(GENERATE(1, 2));
  Meaning values{};
  std::ranges::generate(values, [&] { return std::normal_distribution<float>()(random); });
  const WeightedCode<4> coarse{std::span(values).first<256>()};
  const WeightedCode<12> fine(values);

  RowSet among(1001, true);
  among.assign(300, 100, false);
  std::vector<WideCode> whole(among.rows());
  std::vector<MeaningCodes::Fine> codes(among.rows());
  std::array<std::vector<std::uint64_t>, 4> words;
  for (Row row = 0; row < among.rows(); ++row) {
    std::ranges::generate(codes[row], std::ref(random));
    for (std::size_t word = 0; word < words.size(); ++word) {
      // Some are so far that their distance does not fit a byte.
      whole[row][word] = row % 9 == 0 ? ~coarse.signs[word] : random();
      words[word].push_back(whole[row][word]);
    }
  }

  for (const std::size_t count : {1, 200}) {
    on_every_target([&] {
      CHECK(shortlist_of_all({words[0], words[1], words[2], words[3]}, coarse, count, among) ==
            plain_sift(whole[0].data(), coarse, count, among.members()));
      CHECK(shortlist_of_rows<12>(codes, fine, count, among.members()) ==
            plain_sift(codes[0].data(), fine, count, among.members()));
    });
  }
}

TEST_CASE("a bit weighs more the farther its value is from zero") {
  std::array<float, kHashBits> values{};
  std::fill(values.begin() + 4, values.end(), 1);
  std::ranges::copy(std::array{0.1F, -0.6F, 1.3F, -2.5F}, values.begin());
  const WeightedHash code(values);

  CHECK((code.signs[0] & 15) == 0b0101);
  CHECK((code.ones[0] & 15) == 0b1010);
  CHECK((code.twos[0] & 15) == 0b1100);
}

TEST_CASE("the stages keep the best matches, for any count and any part of a collection") {
  const std::vector<Descriptor> descriptors = DescriptorSource(1).clusters(200, 100, 0.6F);
  const Album album(descriptors);
  CHECK(in_group(album.find({descriptors[7]}, 100, album.all), 7, 200) == 100);

  RowSet sparse(descriptors.size(), false);
  for (Row row = 0; row < descriptors.size(); row += 401) {
    sparse.insert(row);
  }
  for (const RowSet& among : {album.all, sparse, RowSet(descriptors.size(), false)}) {
    for (const std::size_t count :
         {std::size_t{0}, std::size_t{1}, std::size_t{10'000}, SIZE_MAX}) {
      const std::vector<LookAlike> matches = album.find({descriptors[7]}, count, among);
      const std::vector<Row> rows = rows_of(matches);
      CHECK(std::set(rows.begin(), rows.end()).size() == std::min(count, among.count()));
      CHECK(std::ranges::all_of(rows, [&](Row row) { return among.contains(row); }));
      CHECK(std::ranges::all_of(matches, [&](const LookAlike& match) {
        return match.score == likeness(album.table[7].embedding, album.table[match.row].embedding);
      }));
    }
  }
}

TEST_CASE("answers do not depend on the order of the rows, nor on how many are asked for") {
  std::vector<Descriptor> descriptors = DescriptorSource(2).clusters(20, 1200, 1.5F);
  const Descriptor example = descriptors[3];
  const auto best = [&](std::size_t count) {
    const Album album(descriptors);
    std::vector<Descriptor> found;
    for (const LookAlike& match : album.find({example}, count, album.all)) {
      found.push_back(descriptors[match.row]);
    }
    found.resize(10);
    return found;
  };
  const std::vector<Descriptor> first = best(10);
  CHECK((best(100) == first));
  std::ranges::reverse(descriptors);
  CHECK((best(10) == first));
}

TEST_CASE("matches rise with the company they keep, but never above a near copy") {
  DescriptorSource source(3);
  const std::vector<Descriptor> descriptors = source.clusters(10, 30, 2.2F);
  const Album album(descriptors);
  std::ptrdiff_t by_likeness = 0;
  std::ptrdiff_t by_company = 0;
  for (Row row = 0; row < 50; ++row) {
    const Descriptor example = source.near(descriptors[row], 0.2F);
    const std::vector<LookAlike> matches = album.find({example}, 20, album.all);
    CHECK(matches.front().row == row);
    by_company += in_group(matches, row % 10, 10);

    const Embedding embedding = album.model->encode(example).embedding;
    std::vector<LookAlike> plain;
    for (const Row other : album.all.members()) {
      plain.push_back({other, likeness(embedding, album.table[other].embedding)});
    }
    std::ranges::sort(plain, std::greater(), &LookAlike::score);
    plain.resize(matches.size());
    by_likeness += in_group(plain, row % 10, 10);
  }
  CHECK(by_company > by_likeness + 50);
}

TEST_CASE("a good match does not sink for having copies") {
  DescriptorSource source(4);
  std::vector<Descriptor> descriptors = source.clusters(3, 50, 1);
  const Descriptor example = source.near(descriptors[0], 1);
  for (int copy = GENERATE(1, 3, 30); copy > 0; --copy) {
    descriptors.push_back(source.near(descriptors[0], 0.05F));
  }
  const Album album(descriptors);
  const Row best = album.find({example}, 1, album.all).front().row;
  CHECK((best == 0 || best >= 150));
}

TEST_CASE("several examples find more like them, and fewer like those to avoid") {
  const std::vector<Descriptor> descriptors = DescriptorSource(5).clusters(30, 30, 3.2F);
  const Album album(descriptors);
  const auto one = album.find({descriptors[0]}, 20, album.all);
  const auto three = album.find({descriptors[0], descriptors[30], descriptors[60]}, 20, album.all);
  CHECK(in_group(three, 0, 30) > in_group(one, 0, 30) + 2);

  const std::vector<Descriptor> tight = DescriptorSource(6).clusters(10, 20, 0.5F);
  const Album clear(tight);
  const auto both = clear.find({tight[0], tight[1]}, 40, clear.all);
  CHECK(in_group(both, 0, 10) + in_group(both, 1, 10) == 40);
  for (const Row unwanted : {0, 1}) {
    const auto matches = clear.find({tight[0], tight[1]}, 20, clear.all, {tight[10 + unwanted]});
    CHECK(in_group(matches, 1 - unwanted, 10) == 20);
  }
}

TEST_CASE("precision, mAP and the curve are those worked out by hand") {
  // Query 0 has three right matches. The ranking has two, in places 1 and 3. Query 5 has none.
  const std::vector<LabelSet> labels{{1, 4}, {4}, {2}, {0, 1}, {1}, {7}, {4}};
  RowSet database(labels.size(), true);
  database.erase(6);
  const Ranker ranker = [](Row query, const RowSet& among) {
    REQUIRE_FALSE(among.contains(query));
    return std::vector<Row>{1, 2, 3, 5};
  };
  const Quality quality = evaluate(ranker, labels, std::array<Row, 2>{5, 0}, database);
  CHECK(quality.queries == 1);
  CHECK(quality.precision_at(1) == 1);
  CHECK(quality.precision_at(5) == Approx(2 / 5.0));
  CHECK(quality.precision_at(100) == Approx(2 / 5.0));
  CHECK(quality.mean_average_precision == Approx((1 + 2 / 3.0) / 3));
  CHECK(quality.curve[6] == 1);
  CHECK(quality.curve[7] == Approx(2 / 3.0));
  CHECK(quality.curve[13] == Approx(2 / 3.0));
  CHECK(quality.curve[14] == 0);
}

}  // namespace
}  // namespace sig
