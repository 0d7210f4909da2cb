#include "daemon/duplicates/precedence.hpp"

#include <random>

#include "tests/unit/catch.hpp"

using namespace akind;

namespace {

Contender plain_file() {
  return {.info = {.frames = 1, .version = sig::kFileInfoVersion, .bits = 8}};
}

Contender cameras_file() {
  Contender file = plain_file();
  file.info.camera_text = {'X'};
  file.info.taken = 1'600'000'000;
  file.info.latitude = 1;
  return file;
}

}  // namespace

TEST_CASE("a whole thumbnail comes before a damaged camera's file") {
  Rivalry pair{cameras_file(), plain_file(), {.pixels = -2}, {}};
  CHECK(!precedence_in(pair).is_second_better);
  CHECK(precedence_in(pair).why == "the camera's own file, with date and place");

  pair.first.info.damage = sig::Damage::kCutShort;
  CHECK(precedence_in(pair).is_second_better);
  CHECK(precedence_in(pair).why == "whole, where another is damaged");
}

TEST_CASE("a camera's tags on a copy do not put it before its source") {
  const sig::Kinship shrunk{{.zoom = 2, .invention = 3, .crispness = 3}, {.zoom = 0.5F}};
  CHECK(!precedence_in({plain_file(), cameras_file(), {.pixels = -0.7F}, shrunk}).is_second_better);
}

TEST_CASE("dates and names only break ties") {
  Rivalry pair{plain_file(), plain_file(), {.scene = 0.1F}, {}};
  pair.second.modified = 1'000'000'000'000;
  pair.second.name_length = 20;
  CHECK(precedence_in(pair).is_second_better);
  pair.advantages.scene = 0;
  CHECK(!precedence_in(pair).is_second_better);
}

TEST_CASE("the same file wins, for the same reason, whichever is asked about first") {
  std::mt19937 random(1);
  const auto rarely = [&] { return random() % 6 == 0; };
  const auto amount = [&] { return rarely() ? static_cast<float>(random() % 300) / 100 : 0; };
  const auto contender = [&] {
    Contender file = rarely() ? cameras_file() : plain_file();
    file.info.zero_tail = rarely() ? 100 : 0;
    file.info.color_model = static_cast<sig::ColorModel>(random() % 4);
    file.modified = rarely() ? INT64_MAX : INT64_MIN;
    file.name_length = random();
    return file;
  };
  const auto derivation = [&](float zoom) {
    return sig::Derivation{zoom,     0,        amount(), amount(), amount(),     amount(), amount(),
                           amount(), amount(), amount(), amount(), 1 - amount(), amount()};
  };

  for (int round = 0; round < 2000; ++round) {
    const float zoom = rarely() ? 2 : 1;
    const Rivalry pair{
        contender(),
        contender(),
        {amount(), -amount(), amount(), amount(), -amount(), amount(), -amount(), rarely()},
        {derivation(zoom), derivation(1 / zoom)}};
    const Precedence forward = precedence_in(pair);
    const Precedence backward = precedence_in(pair.reversed());
    REQUIRE(forward.is_second_better != backward.is_second_better);
    REQUIRE(forward.why == backward.why);
  }
}
