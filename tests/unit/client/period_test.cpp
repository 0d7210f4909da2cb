#include "client/protocol/period.hpp"

#include <array>
#include <ctime>
#include <random>

#include "tests/unit/client/refusal.hpp"

using namespace akin;

namespace {

std::string written(std::time_t time, const char* form) {
  std::tm parts{};
  std::array<char, 64> text{};
  // NOLINTNEXTLINE(clang-diagnostic-format-nonliteral)
  return {text.data(), std::strftime(text.data(), text.size(), form, gmtime_r(&time, &parts))};
}

}  // namespace

TEST_CASE("any day reads back from each way of writing it") {
  constexpr std::int64_t kDay = 86'400;
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::int64_t day = (static_cast<std::int64_t>(random() % 60'000) - 30'000) * kDay;
    const std::int64_t second = day + static_cast<std::int64_t>(random() % kDay);
    CAPTURE(written(second, "%F %T"));
    for (const char* form : {"%F", "%Y/%-m/%-d", "%Y.%m.%d", "%Y:%m:%d", "%Y%m%d", " %Y_%m_%d ",
                             "%d.%m.%Y", "%-d %B %Y", "%b %-dth, %Y", "%Y-%b-%d", "%Y年%m月%d日"}) {
      CHECK(parse_period(written(day, form)) == Period{day, day + kDay});
    }
    for (const char* form : {"%F %T", "%FT%T", "%Y%m%d_%H%M%S", "%d %b %Y at %T"}) {
      CHECK(parse_period(written(second, form)) == Period{second, second + 1});
    }
    for (const auto& [form, first] :
         {std::pair("%Y", "%Y-01-01"), std::pair("%Y-%m", "%Y-%m-01"),
          std::pair("%m/%Y", "%Y-%m-01"), std::pair("%B %Y", "%Y-%m-01")}) {
      const Period period = parse_period(written(day, form));
      CHECK(written(period.begin, "%F") == written(day, first));
      CHECK(written(period.end - 1, form) == written(day, form));
      CHECK(written(period.end, form) != written(day, form));
    }
  }
  CHECK(parse_period("12/25/2019") == parse_period("25/12/2019"));
  CHECK(parse_period("yesterday").end == parse_period("Today").begin);
}

TEST_CASE("what is no date is refused with the cause") {
  const auto [text, cause] = GENERATE(table<const char*, const char*>({
      {"5/7/2019", "either number may be the month"},
      {"2019-13", "no month 13"},
      {"2019-00", "no month 0"},
      {"2019-02-29", "no day 29"},
      {"19-05-27", "year of four digits"},
      {"may", "year of four digits"},
      {"-", "year of four digits"},
      {"20199", "no year, month or day"},
      {"last week", "\"last\" is no month"},
      {"2019-05-27 24:00", "no such time"},
      {"2019-05-27T10:00:00Z", "time zone"},
      {"2019-05-27 10:00 +02", "time zone"},
      {"2019-05-27 10:00-05", "time zone"},
      {"2019-05-27 10:00:00.25", "too many numbers"},
      {"7 мая 2019", "is no month"},
      {"май 2019", "is no month"},
      {"190507", "two digits or four"},
      {"2019-2020", "no month 20"},
  }));
  CHECK(mentions(refusal_of([text = text] { parse_period(text); }), cause));
}

TEST_CASE("two dates bound a period as people mean them") {
  CHECK(period_between("2019", "2019") == parse_period("2019"));
  CHECK(period_between("2019", "2020") == parse_period("2019"));
  CHECK(period_between("2019-12", "2019") == parse_period("2019-12"));
  CHECK(period_between("", "") == Period());
  CHECK(mentions(refusal_of([] { period_between("2020", "2019"); }), "swap"));
}
