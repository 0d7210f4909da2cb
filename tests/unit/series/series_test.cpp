#include <algorithm>
#include <random>

#include "libsig/match/series/focus.hpp"
#include "libsig/match/series/moments.hpp"
#include "libsig/match/series/neighbors.hpp"
#include "tests/unit/catch.hpp"

using namespace sig;
using namespace sig::series;

TEST_CASE("a near code of the same class is found among many, and none of another class") {
  std::mt19937_64 random(1);
  std::vector<WideCode> codes;
  std::vector<std::uint32_t> classes;
  for (std::uint32_t pair = 0; pair < 5000; ++pair) {
    WideCode code{random(), random(), random(), random()};
    codes.push_back(code);
    for (std::uint64_t& word : code) {
      const std::array<std::uint64_t, 3> coins{random(), random(), random()};
      word ^= coins[0] & coins[1] & coins[2];
    }
    codes.push_back(code);
    classes.insert(classes.end(), 2, pair % 2);
  }

  const std::vector<Neighbors> neighbors = nearest_neighbors(codes, classes, 3, {});
  std::size_t found = 0;
  std::size_t strays = 0;
  for (std::uint32_t at = 0; at < codes.size(); ++at) {
    found += neighbors[at].at(0) == (at ^ 1) ? 1 : 0;
    strays += std::ranges::count_if(neighbors[at], [&](std::uint32_t other) {
      return other == at || classes[other] != classes[at];
    });
  }
  CHECK(found > codes.size() * 99 / 100);
  CHECK(strays == 0);
}

TEST_CASE("however shots are linked, a moment is brief, keeps to one view and shares no shot") {
  std::mt19937 random(GENERATE(range(0, 20)));
  std::uniform_real_distribution<float> step(-0.1F, 0.15F);
  std::vector<std::optional<double>> times{0.0};
  std::vector<Point> places{{}};
  std::vector<Link> links;
  for (std::uint32_t shot = 1; shot < 300; ++shot) {
    times.emplace_back(times.back().value_or(0) + static_cast<double>(random() % 20));
    places.push_back(places.back() + Point{step(random), step(random)});
    const std::uint32_t earlier = shot - 1 - random() % std::min(shot, 3U);
    links.push_back({earlier, shot, Affine::scaling({1, 1}, places[earlier] - places[shot])});
  }

  std::vector<int> uses(times.size());
  for (const Moment& moment : join_into_moments(times, links)) {
    const auto& [first, first_pose] = moment.front();
    for (const auto& [shot, pose] : moment) {
      const Point apart = places[first] - places[shot];
      CHECK(++uses[shot] == 1);
      CHECK(times[shot].value_or(0) - times[first].value_or(0) <= kLongestMoment);
      CHECK(std::max(std::abs(apart.x), std::abs(apart.y)) < 0.501F);
      CHECK(((pose * first_pose.inverse())({}) - apart).length() < 0.001F);
    }
  }
  CHECK(std::ranges::count(uses, 1) > 250);
}

TEST_CASE("frames of any size, and measures of any bits, give finite merits") {
  std::mt19937 random(GENERATE(range(0, 40)));
  const auto any_bytes = [&](auto& bytes) { std::ranges::generate(bytes, std::ref(random)); };
  const auto any_side = [&] { return std::array{1U, 2U, 12U, 13U, 20U, 161U}[random() % 6]; };

  Decoded decoded;
  decoded.full_size = decoded.picture.size = {any_side(), any_side()};
  decoded.picture.rgb.resize(std::size_t{3} * decoded.full_size.width * decoded.full_size.height);
  std::vector<PosedFrame> frames{{measure_frame(decoded), {}}};
  any_bytes(decoded.picture.rgb);
  frames.push_back({measure_frame(decoded), {}});
  any_bytes(frames.emplace_back().quality.sharpness);
  any_bytes(frames.back().quality.confidence);

  const FocusMap focus(frames);
  for (std::size_t at = 0; at < frames.size(); ++at) {
    CHECK(std::isfinite(focus.sharpness_of(at) + exposure_merit(frames[at].quality)));
  }
}
