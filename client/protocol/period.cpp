#include "client/protocol/period.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>
#include <ctime>
#include <string>
#include <vector>

#include "client/protocol/wire/reader.hpp"

namespace akin {
namespace {

constexpr std::array<std::string_view, 12> kMonths = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
/// What may stand between the numbers and says nothing: "7th of May", "2019-05-07T14:30".
constexpr std::array<std::string_view, 7> kFillers = {"st", "nd", "rd", "th", "of", "t", "at"};
/// The separators beyond ASCII: spaces, dashes, and the signs for year, month, day and time.
constexpr std::array<std::string_view, 19> kSeparators = {
    "\u00a0", "\u202f", "\u3000", "\u2010", "\u2011", "\u2013", "\u2014", "\u2212", "年", "月",
    "日",     "時",     "时",     "分",     "秒",     "년",     "월",     "일",     "г."};

constexpr std::size_t kYearDigits = 4;
constexpr std::int64_t kMinute = 60;
constexpr std::int64_t kHour = 60 * kMinute;
constexpr std::int64_t kDay = 24 * kHour;

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

/// The runs of digits and the runs of letters, in lower case. All else separates them. Whatever is
/// not known to separate counts as a letter, so that a foreign month is not passed over.
std::vector<std::string> runs_in(std::string text) {
  for (const std::string_view separator : kSeparators) {
    for (auto at = text.find(separator); at != std::string::npos; at = text.find(separator)) {
      text.replace(at, separator.size(), " ");
    }
  }
  std::vector<std::string> runs;
  char last = ' ';
  for (const char given : text) {
    const char letter = given >= 'A' && given <= 'Z' ? static_cast<char>(given - 'A' + 'a') : given;
    const bool counts =
        is_digit(letter) || (letter >= 'a' && letter <= 'z') || isascii(letter) == 0;
    if (counts && (last == ' ' || is_digit(last) != is_digit(letter))) {
      runs.emplace_back();
    }
    if (counts) {
      runs.back() += letter;
    }
    last = counts ? letter : ' ';
  }
  return runs;
}

class DateReader {
 public:
  explicit DateReader(std::string_view text) : text_(text) {}

  Period read() {
    const std::vector<std::string> runs = runs_in(std::string(text_));
    if (runs.size() == 1 && (runs[0] == "today" || runs[0] == "yesterday")) {
      const std::time_t now = std::time(nullptr);
      std::tm local{};
      localtime_r(&now, &local);
      const std::int64_t day = (now + local.tm_gmtoff) / kDay - (runs[0] == "today" ? 0 : 1);
      return {day * kDay, (day + 1) * kDay};
    }
    if (has_offset()) {
      refuse("a camera's clock has no time zone");
    }
    for (const std::string& run : runs) {
      is_digit(run[0]) ? take_digits(run) : take_word(run);
    }
    put_in_order();
    return period();
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw Error(ErrorCode::kBadRequest, wire::quoted_excerpt(text_) + " is not a date: " + cause +
                                            "; write it as 2019, 2019-05 or 2019-05-27");
  }

  /// As in "14:30+02" and "14:30 -05:00". Dates are also written as "2019:05:07-14:30".
  bool has_offset() const {
    const std::size_t colon = text_.find(':');
    return text_.find('+') != std::string::npos ||
           (colon > kYearDigits && text_.find('-', colon) != std::string::npos);
  }

  /// Cameras name their files 20190527_143000.
  void take_digits(const std::string& run) {
    const bool has_year = run.size() == kYearDigits || (run.size() > 2 && numbers_.empty());
    if (run.size() > 2 && run.size() % 2 != 0) {
      refuse(wire::quoted_excerpt(run) + " is no year, month or day");
    }
    const bool is_short_date = has_year && run.size() == kYearDigits + 2 &&
                               run.substr(2, 2) >= "01" && run.substr(2, 2) <= "12";
    if (is_short_date && year_at_ == std::string::npos) {
      refuse("its year may have two digits or four");
    }
    std::size_t at = 0;
    if (has_year && year_at_ == std::string::npos) {
      year_at_ = numbers_.size();
      numbers_.push_back(std::stoi(run.substr(0, kYearDigits)));
      at = kYearDigits;
    }
    for (; at < run.size(); at += 2) {
      numbers_.push_back(std::stoi(run.substr(at, 2)));
    }
  }

  void take_word(const std::string& word) {
    const auto* month = std::ranges::find_if(
        kMonths, [&](std::string_view name) { return word.size() > 2 && name.starts_with(word); });
    if (month != kMonths.end() && month_at_ == std::string::npos) {
      month_at_ = numbers_.size();
      numbers_.push_back(static_cast<int>(month - kMonths.begin()) + 1);
    } else if (word == "z" || word == "utc") {
      refuse("a camera's clock has no time zone");
    } else if (std::ranges::count(kFillers, word) == 0) {
      refuse(wire::quoted_excerpt(word) + " is no month");
    }
  }

  /// Leaves the numbers as year, month, day, hour, minute and second.
  void put_in_order() {
    if (year_at_ > 2) {
      refuse("it needs a year of four digits");
    }
    std::rotate(numbers_.begin(), numbers_.begin() + year_at_, numbers_.begin() + year_at_ + 1);
    if (year_at_ == 2 ? is_day_first() : month_at_ == 2) {
      std::swap(numbers_[1], numbers_[2]);
    }
  }

  /// Of two numbers that came before the year. Only those who put the day first use dots.
  bool is_day_first() const {
    if (month_at_ != std::string::npos) {
      return month_at_ == 1;
    }
    const auto [least, most] = std::minmax(numbers_[1], numbers_[2]);
    if (most <= std::ssize(kMonths) && least != most && text_.find('.') == std::string::npos) {
      refuse("either number may be the month");
    }
    return numbers_[2] <= std::ssize(kMonths);
  }

  Period period() const {
    namespace chrono = std::chrono;
    constexpr std::array kUnits{kDay, kHour, kMinute, std::int64_t{1}};
    if (numbers_.size() > 2 + kUnits.size()) {
      refuse("it has too many numbers");
    }
    const auto number = [&](std::size_t at) { return at < numbers_.size() ? numbers_[at] : 1; };
    const auto date = chrono::year(number(0)) / number(1) / number(2);
    if (!date.month().ok()) {
      refuse("there is no month " + std::to_string(number(1)));
    }
    if (!date.ok()) {
      refuse("that month has no day " + std::to_string(number(2)));
    }

    const auto start_of = [](chrono::sys_days day) {
      return day.time_since_epoch().count() * kDay;
    };
    std::int64_t begin = start_of(date);
    if (numbers_.size() < 3) {
      return {begin, start_of(date + chrono::months(numbers_.size() == 1 ? kMonths.size() : 1))};
    }
    for (std::size_t at = 3; at < numbers_.size(); ++at) {
      if (numbers_[at] * kUnits[at - 2] >= kUnits[at - 3]) {
        refuse("there is no such time of day");
      }
      begin += numbers_[at] * kUnits[at - 2];
    }
    return {begin, begin + kUnits[numbers_.size() - 3]};
  }

  std::string_view text_;
  std::vector<int> numbers_;
  std::size_t year_at_ = std::string::npos;
  /// Set only for a month that was given by its name.
  std::size_t month_at_ = std::string::npos;
};

}  // namespace

Period parse_period(std::string_view text) {
  return DateReader(text).read();
}

Period period_between(std::string_view after, std::string_view before) {
  Period between;
  if (!after.empty()) {
    between.begin = parse_period(after).begin;
  }
  if (!before.empty()) {
    const Period last = parse_period(before);
    between.end = last.contains(between.begin) ? last.end : last.begin;
  }
  if (between.end <= between.begin) {
    throw Error(ErrorCode::kBadRequest, "no date is after " + wire::quoted_excerpt(after) +
                                            " and before " + wire::quoted_excerpt(before) +
                                            "; swap the two");
  }
  return between;
}

}  // namespace akin
