#include "libsig/decode/inspect/inspect.hpp"

#include <unistd.h>

#include <bit>
#include <random>
#include <set>

#include "libsig/decode/inspect/byte_scans.hpp"
#include "libsig/decode/jpeg/reader.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/decode/drawn_files.hpp"

namespace {

/// Mostly noise, with runs of `common`.
std::string patchy_bytes(std::mt19937& random, char common) {
  std::string bytes;
  for (int patch = 0; patch < 6; ++patch) {
    std::generate_n(std::back_inserter(bytes), 1 + random() % 90, [&] { return random(); });
    bytes.append(random() % 3 == 0 ? random() % 100 : 0, common);
  }
  return bytes;
}

}  // namespace

TEST_CASE("Runs of zeros are measured as by a plain count, however the bytes are divided") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string bytes = patchy_bytes(random, '\0');
    std::uint64_t run = 0;
    std::uint64_t longest = 0;
    for (const char byte : bytes) {
      run = byte == 0 ? run + 1 : 0;
      longest = std::max(longest, run);
    }

    sig::inspection::ZeroRuns zeros;
    for (std::size_t start = 0, count = 0; start < bytes.size(); start += count) {
      count = random() % 200;
      zeros.add(std::string_view(bytes).substr(start, count));
    }
    REQUIRE(zeros.trailing == run);
    REQUIRE(zeros.longest == (longest >= sig::inspection::kLeastZeroRun ? longest : 0));
  }
}

TEST_CASE("The end of a JPEG's scan is found as by a plain search") {
  std::mt19937 random(2);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string bytes;
    for (const char byte : patchy_bytes(random, '\xFF')) {
      bytes += byte;
      bytes.append(byte == '\xFF' && random() % 40 != 0 ? 1 : 0, random() % 2 == 0 ? '\0' : '\xD3');
    }

    std::size_t end = 0;
    const auto continues_scan = [&](std::size_t index) {
      return index < bytes.size() && (bytes[index] == 0 || (bytes[index] & 0xF8) == 0xD0);
    };
    while (end < bytes.size() && (bytes[end] != '\xFF' || continues_scan(end + 1))) {
      ++end;
    }
    REQUIRE(sig::inspection::find_end_of_scan(bytes) == end);
  }
}

TEST_CASE("Sharing a JPEG's bytes with its codec changes neither result") {
  const sig::Picture picture = drawn::scene({1600, 1200}, 30);
  const unsigned restart_interval = GENERATE(0, 3);
  const drawn::Bytes bytes = drawn::jpeg(picture.size, picture.rgb, [&](auto& settings) {
    settings.restart_interval = restart_interval;
  });
  const int file = drawn::open_bytes(bytes);
  const sig::Inspected shared = sig::decode_and_inspect(file);
  auto decoded = sig::decode(file);
  close(file);

  sig::Source memory(bytes);
  const sig::FileInfo alone =
      sig::decode_and_inspect(memory, [&](sig::Source&) { return decoded; }).info;
  CHECK(shared.decoded.value().picture.rgb == decoded.value().picture.rgb);
  CHECK(shared.info == alone);
  CHECK(alone.picture_digest != 0);
  CHECK(alone.damage == sig::Damage::kNone);
}

TEST_CASE("Fingerprints never claim a false inclusion, and deny a true one only for lack of room") {
  using Sets = std::array<std::set<std::uint64_t>, sig::Fingerprints::kSets>;
  std::mt19937_64 random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    Sets kept;
    Sets other;
    const std::size_t values = random() % 50;
    for (std::size_t index = 0; index < values; ++index) {
      const std::size_t set = random() % (1 + trial % kept.size());
      const std::uint64_t hash = random();
      for (Sets* sets : {&kept, &other}) {
        if (random() % 5 != 0) {
          (*sets)[set].insert(hash);
        }
      }
    }

    const sig::Fingerprints first(kept);
    const sig::Fingerprints second(other);
    for (std::size_t set = 0; set < kept.size(); ++set) {
      const bool is_included = std::ranges::includes(kept[set], other[set]);
      if (!is_included || values <= kept.size() || kept[set] == other[set]) {
        REQUIRE(first.includes(second, set) == is_included);
      }
      REQUIRE((first.sum(set) == 0) == kept[set].empty());
    }
  }
}

TEST_CASE("Any bytes are a FileInfo, which lacks nothing of itself that was read") {
  std::mt19937 random(3);
  for (int trial = 0; trial < 1000; ++trial) {
    std::array<std::uint8_t, sizeof(sig::FileInfo)> bytes{};
    std::ranges::generate(bytes, [&] { return random(); });
    const auto info = std::bit_cast<sig::FileInfo>(bytes);

    REQUIRE(info.camera().size() <= info.camera_text.size());
    REQUIRE(sig::phrase_for(info.damage).empty() == (info.damage == sig::Damage::kNone));
    REQUIRE(!sig::lacks({}, info).empty());
    for (const std::string_view word : sig::lacks(info, info)) {
      REQUIRE((word == "unread data" || word == "raw data"));
    }
  }
}
