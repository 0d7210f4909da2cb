#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <set>

#include "libsig/match/copies/groups/clusters.hpp"
#include "libsig/match/copies/groups/groups.hpp"
#include "libsig/match/copies/groups/join_bucket.hpp"
#include "libsig/match/copies/search/key_table.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/copies/scenery.hpp"
#include "tests/unit/vector_units.hpp"

using namespace sig;
using namespace sig::copies;

namespace {

const Affine kCrop = Affine::scaling({0.72F, 0.8F}, {0.1F, -0.06F});

std::set<Row> rows_of(const std::vector<Copy>& copies) {
  std::set<Row> rows;
  std::ranges::transform(copies, std::inserter(rows, rows.end()), &Copy::row);
  return rows;
}

std::vector<Row> numbers(std::size_t count) {
  std::vector<Row> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

FileEvidence files_that_agree() {
  return {[](Row) { return true; }, [](Row, Row, const Doubt&) { return Findings{true}; }};
}

}  // namespace

TEST_CASE("the key scan finds the rows that a plain loop finds") {
  std::mt19937_64 random(1);
  const CopySignature example = sign_scene(1);
  const Probes probes(example.sketch);

  Collection collection;
  RowSet among(700, false);
  std::vector<Row> expected;
  for (Row row = 0; row < among.rows(); ++row) {
    // One keypoint is a probe's, with a wrong bit that may be a stable one. The others are empty.
    const std::size_t kind = random() % kKeypointKinds;
    const std::size_t slot = random() % kKeyedKeypoints;
    const std::uint64_t code =
        probes.keypoints[kind][random() % probes.counts[kind]].code ^ 1U << random() % 32;
    CopySignature signature;
    for (std::size_t byte = 0; byte < 4; ++byte) {
      signature.keys[4 * kind + byte] = (code >> 8 * byte & 0xFF) << 8 * slot;
    }
    collection.add(signature);

    // Dense at first, then sparse.
    if (random() % (row < 300 ? 2 : 40) == 0 || row > 690) {
      among.insert(row);
      const auto scanned =
          std::span(probes.keypoints[kind]).first(std::min(probes.counts[kind], Probes::kScanned));
      const auto hits = [&](const Keypoint& probe) {
        return ((probe.code ^ code) & probe.stable) == 0 && std::popcount(probe.code ^ code) < 8;
      };
      if (row >= 70 && std::ranges::any_of(scanned, hits)) {
        expected.push_back(row);
      }
    }
  }

  REQUIRE(expected.size() > 20);
  on_every_target([&] {
    std::vector<Row> found;
    std::ranges::transform(scan_keys(collection.columns().keys, probes, among, 70),
                           std::back_inserter(found), &KeyHit::row);
    CHECK(found == expected);
  });
}

TEST_CASE("the key table gives the hits of a scan, and gives up in a crowd") {
  // The second has more rows than one segment of the table.
  const std::size_t rows = GENERATE(3000, 1'050'000);
  std::mt19937_64 random(rows);
  const Probes probes(sign_scene(2).sketch);
  std::array<std::vector<std::uint64_t>, kCopyKeyWords> words;
  for (auto& column : words) {
    column.resize(rows);
    std::ranges::generate(column, std::ref(random));
  }

  // Some rows get several codes that are a probe's, but for a few bits.
  for (int planted = 0; planted < 2000; ++planted) {
    const Row row = rows - 1 - random() % 1000 * (rows / 1000);
    const std::size_t kind = random() % kKeypointKinds;
    const std::size_t shift = 8 * (random() % kKeyedKeypoints);
    const Keypoint& probe = probes.keypoints[kind][random() % probes.counts[kind]];
    const std::uint64_t code = probe.code ^ (random() & ~probe.stable) ^ random() % 8 / 7;
    for (std::size_t byte = 0; byte < 4; ++byte) {
      std::uint64_t& word = words[4 * kind + byte][row];
      word = (word & ~(std::uint64_t{0xFF} << shift)) | (code >> 8 * byte & 0xFF) << shift;
    }
  }
  KeyColumns keys;
  std::ranges::copy(words, keys.begin());
  RowSet among(rows, true);
  among.erase_if([&](Row) { return random() % 5 == 0; });

  std::vector<std::vector<std::byte>> parts;
  for (std::size_t part = 0; part < KeyTable::parts_for(rows); ++part) {
    parts.push_back(KeyTable::build_part(keys, rows, part));
  }
  const KeyTable table(rows, {parts.begin(), parts.end()});
  const auto facts_of = [](const KeyHit& hit) {
    const auto [kind, probe, slot, distance] = hit.best;
    return std::tuple(hit.row, hit.evidence, hit.slots, kind, probe, slot, distance);
  };

  const std::vector<KeyHit> scanned = scan_keys(keys, probes, among);
  REQUIRE(scanned.size() > 200);
  on_every_target([&] {
    CHECK(std::ranges::equal(table.look_up(probes, among, SIZE_MAX).value(), scanned, {}, facts_of,
                             facts_of));
    CHECK_FALSE(table.look_up(probes, among, 100));
  });
}

TEST_CASE("a bucket of the join finds the near entries that a plain loop finds") {
  std::mt19937 random(1);
  const auto few_bits = [&] {
    std::uint32_t bits = UINT32_MAX;
    for (int halving = 0; halving < 4; ++halving) {
      bits &= random();
    }
    return bits;
  };
  std::vector<JoinEntry> entries(100);
  for (JoinEntry& entry : entries) {
    Keypoint& keypoint = entry.keypoint;
    keypoint.code = few_bits();
    keypoint.stable = random();
    keypoint.extra = few_bits();
    keypoint.x = random() % 50;
    keypoint.y = 205 + random() % 50;
    keypoint.size = random() % 4 * 10;
    keypoint.orientation = random() % 5 / 4;
  }
  on_every_target([&] {
    JoinBucket bucket(0xF00F, {Tolerance::kTwoNibbles, 5, 10});
    bucket.assign(entries, numbers(entries.size()));
    int found = 0;
    for (std::size_t at = 0; at < entries.size(); ++at) {
      std::size_t last = JoinBucket::kNone;
      for (std::size_t end = 0; end <= at; ++end) {
        REQUIRE(bucket.last_near(at, end) == last);
        last = bucket.are_near(end, at) ? end : last;
        found += static_cast<int>(last == end);
      }
    }
    CHECK(found > 300);
  });
}

TEST_CASE(
    "a crop in any orientation and its whole find each other, whichever processor signed them") {
  Collection wholes;
  for (unsigned seed = 0; seed < kOrientations; ++seed) {
    wholes.add(sign_scene(seed));
  }
  on_every_target([&] {
    Collection crops;
    for (Orientation way = 0; way < kOrientations; ++way) {
      crops.add(sign_scene(way, kCrop * as_affine(way)));
    }
    for (Row row = 0; row < wholes.rows(); ++row) {
      CHECK(rows_of(find_copies(wholes.columns(), crops.columns().at(row), 5, wholes.all())) ==
            std::set{row});
      CHECK(rows_of(find_copies(crops.columns(), wholes.columns().at(row), 5, crops.all())) ==
            std::set{row});
    }
  });
}

TEST_CASE("many equal rows hide no other copy") {
  const CopySignature example = sign_scene(1);
  CopySignature pictures = example;
  const bool are_copies = GENERATE(true, false);
  if (!are_copies) {
    pictures.thumbnail = sign_scene(2).thumbnail;
  }
  Collection collection;
  for (int row = 0; row < 5000; ++row) {
    collection.add(pictures);
  }
  const Row crop = collection.add(sign_scene(1, kCrop));

  const std::vector<Copy> found =
      find_copies(collection.columns(), example, 10'000, collection.all());
  REQUIRE(found.size() == (are_copies ? 5001 : 1));
  CHECK(found.back().row == crop);
  CHECK(find_copies(collection.columns(), example, 1, collection.all()).size() == 1);
}

TEST_CASE("a signature with any bytes changed is safe to compare") {
  std::mt19937 random(1);
  const CopySignature sound = sign_scene(1);
  int copies = 0;
  for (int round = 0; round < 400; ++round) {
    auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof sound>>(sound);
    // Often the size, the content box or the spreads, which lie together.
    const std::size_t sensitive = offsetof(CopySignature, sketch) + offsetof(CopySketch, size);
    for (int change = 0; change < 1 << round % 12; ++change) {
      bytes[round % 3 == 0 ? sensitive + random() % (round % 2 == 0 ? 12 : 224)
                           : random() % bytes.size()] =
          random() % 3 == 0 ? 255 * (random() % 2) : random();
    }
    const auto damaged = std::bit_cast<CopySignature>(bytes);
    for (const auto& verdict :
         {check_copy(sound, damaged), check_copy(damaged, sound), check_copy(damaged, damaged)}) {
      copies += static_cast<int>(verdict.has_value());
      if (verdict && !(verdict->score >= 0 && verdict->score <= 1 &&
                       std::isfinite(verdict->advantages.scene))) {
        FAIL("round " << round);
      }
    }
  }
  CHECK(copies > 100);
}

TEST_CASE("clusters are the same when compared at once or bit by bit, at any strictness") {
  // Rows 0 to 39 are scenes. Then come crops of the first ten, and 60 re-saves of the last.
  Collection collection;
  std::vector<std::uint32_t> expected;
  for (unsigned row = 0; row < 110; ++row) {
    const unsigned scene = row < 40 ? row : row < 50 ? row - 40 : 39;
    collection.add(sign_scene(scene, row / 10 == 4 ? kCrop : Affine{}, row));
    expected.emplace_back(scene);
  }
  const CopyColumns columns = collection.columns();
  const std::vector<Row> rows = numbers(collection.rows());
  const std::vector<ClusterLabel> none(rows.size());
  CHECK(find_clusters(columns, rows, none, strictness_for(rows.size()), {3}) == expected);

  std::mt19937 random(1);
  for (const std::size_t pictures : {100, 100'000, 500'000, 10'000'000}) {
    const Strictness strictness = strictness_for(pictures);
    std::vector<ClusterLabel> known = none;
    std::vector<std::uint32_t> labels;
    for (const unsigned share : {5, 2, 1}) {
      std::vector<Row> some;
      std::ranges::copy_if(rows, std::back_inserter(some),
                           [&](Row row) { return known[row] || random() % share == 0; });
      std::vector<ClusterLabel> theirs(some.size());
      std::ranges::transform(some, theirs.begin(), [&](Row row) { return known[row]; });
      labels = find_clusters(columns, some, theirs, strictness, {2});
      for (std::size_t at = 0; at < some.size(); ++at) {
        known[some[at]] = labels[at];
      }
    }
    CHECK(labels == find_clusters(columns, rows, none, strictness, {1}));
    CHECK(std::ranges::count(labels, 39) == 61);
  }
}

TEST_CASE("what a common keypoint links does not depend on which pictures came or went before") {
  // All have the same keypoints. Each of the last 60 is a copy of one before it, near or far.
  constexpr Row kScenes = 90;
  Collection collection;
  std::vector<CopySignature> signatures;
  for (Row scene = 0; scene < kScenes; ++scene) {
    signatures.push_back(sign_scene(scene));
    signatures.back().sketch = signatures.front().sketch;
  }
  std::mt19937 random(1);
  for (Row copy = 0; copy < 60; ++copy) {
    signatures.insert(signatures.begin() + random() % signatures.size(),
                      signatures[random() % signatures.size()]);
  }
  std::ranges::for_each(signatures, [&](const CopySignature& one) { collection.add(one); });
  const Strictness strictness = strictness_for(collection.rows());

  using Sets = std::set<std::vector<Row>>;
  const auto at = [](std::span<const Row> rows, std::vector<Row> places) {
    std::ranges::for_each(places, [&](Row& place) { place = rows[place]; });
    return places;
  };
  const auto narrowed = [&](std::span<const Row> rows, const RowSet& were_alone) {
    Sets sets;
    for (const auto& places :
         by_label(narrow_cluster(collection.columns(), rows, were_alone, strictness, {3}))) {
      sets.insert(at(rows, places));
    }
    return sets;
  };

  std::vector<ClusterLabel> known(collection.rows());
  std::set<Row> alone;
  std::vector<Row> rows;
  std::size_t kept_apart = 0;
  // By the percentage of the pictures that are there.
  for (int before = 0; const int share : {10, 30, 80, 100, 70, 25, 60}) {
    rows = numbers(collection.rows());
    std::erase_if(rows, [&](Row row) { return static_cast<int>(row * 37 % 100) >= share; });
    std::vector<ClusterLabel> theirs(rows.size());
    std::ranges::transform(rows, theirs.begin(), [&](Row row) { return known[row]; });
    const auto labels = find_clusters(collection.columns(), rows, theirs, strictness, {2});
    std::ranges::fill(known, std::nullopt);
    RowSet were_alone(rows.size(), false);
    for (Row place = 0; place < rows.size(); ++place) {
      known[rows[place]] = labels[place];
      were_alone.assign(place, 1, share > before && alone.contains(rows[place]));
    }

    Sets by_clusters;
    for (const auto& places : by_label(labels)) {
      by_clusters.merge(narrowed(at(rows, places), {places.size(), false}));
    }
    const Sets at_once = narrowed(rows, {rows.size(), false});
    CAPTURE(share);
    CHECK(by_clusters == at_once);
    CHECK(narrowed(rows, were_alone) == at_once);

    alone = {rows.begin(), rows.end()};
    for (const std::vector<Row>& set : at_once) {
      std::ranges::for_each(set, [&](Row row) { alone.erase(row); });
    }
    kept_apart += std::ranges::count_if(alone, [&](Row row) {
      return std::ranges::count_if(rows, [&](Row other) {
               return have_same_bytes(signatures[row], signatures[other]);
             }) > 1;
    });
    before = share;
  }
  // Else no keypoint was common.
  CHECK(kept_apart > 0);
}

TEST_CASE("two parts are one if only a copy in each joins them") {
  Collection collection;
  for (unsigned grain = 0; grain < 4; ++grain) {
    collection.add(sign_scene(1, {}, grain));
  }
  FileEvidence files = files_that_agree();
  files.may_be_same = [](Row a, Row b) { return a % 2 == b % 2 || std::min(a, b) >= 2; };
  CHECK(split_cluster(collection.columns(), numbers(4), files, {1}) ==
        std::vector<std::uint32_t>(4, 0));
}

TEST_CASE("a cluster is split where only the files can tell, or its link has gone") {
  Collection collection;
  for (const unsigned scene : {1, 2}) {
    collection.add(sign_scene(scene));
    collection.add(sign_scene(scene, {}, 1));
    collection.add(sign_scene(scene, {}, 2));
  }
  FileEvidence files = files_that_agree();
  files.may_be_same = [](Row a, Row b) { return a != 5 && b != 5; };
  CHECK(split_cluster(collection.columns(), numbers(6), files, {1}) ==
        std::vector<std::uint32_t>{0, 0, 0, 3, 3, 5});
}

TEST_CASE("a group is gathered around the leader that is chosen for it") {
  Collection collection;
  const Row crop = collection.add(sign_scene(3, kCrop));
  const Row whole = collection.add(sign_scene(3));
  collection.add(sign_scene(3, {}, 1));
  const auto leader = [&](const ChooseLeader& choose) {
    const auto groups =
        group_cluster(collection.columns(), numbers(3), files_that_agree(), choose, {1});
    REQUIRE(groups.size() == 1);
    CHECK(groups[0].copies.size() == 2);
    return groups[0].best;
  };
  CHECK(leader([&](const CopyGroup&) { return whole; }) == whole);
  CHECK(leader([&](const CopyGroup&) { return crop; }) == crop);
}
