#include "client/desktop/window/review/fact_rows.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ctime>
#include <vector>

#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

std::string local_time(std::int64_t nanoseconds) {
  const std::time_t seconds = nanoseconds / 1'000'000'000;
  std::tm local{};
  localtime_r(&seconds, &local);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%T", &local)};
}

std::string spaced(std::string time) {
  std::ranges::replace(time, 'T', ' ');
  return time;
}

/// Those that are not empty.
std::string listed(std::vector<std::string> parts) {
  std::erase(parts, "");
  return list_phrase(parts);
}

template <typename Value>
std::string if_known(fmt::format_string<const Value&> form, const std::optional<Value>& value) {
  return value ? fmt::format(form, *value) : "";
}

std::string exposure_phrase(std::optional<double> seconds) {
  constexpr double kLongestFraction = 0.3;
  return seconds > 0 && seconds < kLongestFraction ? fmt::format("1/{:.0f} s", 1 / *seconds)
                                                   : if_known("{:.3g} s", seconds);
}

std::string degrees_phrase(std::optional<std::int32_t> angle_e7, char positive, char negative) {
  return angle_e7 ? fmt::format("{:.5f}° {}", std::abs(*angle_e7 * 1e-7),
                                *angle_e7 < 0 ? negative : positive)
                  : "";
}

std::string color_phrase(const std::string& model) {
  return model == "color" ? "" : model == "gray" ? "grey" : model;
}

std::string rating_phrase(std::optional<std::int32_t> stars) {
  return !stars ? "" : *stars < 0 ? "rejected" : count_phrase(*stars, "star");
}

}  // namespace

FactRows rows_of(const Facts& facts, const std::vector<Path>& companions) {
  std::vector<std::string> beside(companions.size());
  std::ranges::transform(companions, beside.begin(),
                         [](const Path& path) { return path.filename().native(); });

  // The usual goes unsaid.
  const std::string pixels =
      listed({dimensions_phrase(facts), color_phrase(facts.color_model),
              facts.bits == 8 ? "" : if_known("{} bits", facts.bits),
              facts.frames > 1 ? if_known("{} frames or pages", facts.frames) : ""});
  const std::string file =
      listed({size_phrase(facts.size), facts.format,
              facts.format == "JPEG" ? if_known("quality {}", facts.quality) : "", facts.chroma});
  const std::string shot = listed(
      {exposure_phrase(facts.exposure), if_known("f/{:.3g}", facts.f_number),
       if_known("ISO {}", facts.iso), facts.bias == 0 ? "" : if_known("{:+.1f} EV", facts.bias)});
  const std::string place = listed(
      {degrees_phrase(facts.latitude_e7, 'N', 'S'), degrees_phrase(facts.longitude_e7, 'E', 'W')});
  return {pixels,
          file,
          spaced(facts.taken),
          place,
          facts.camera,
          shot,
          facts.software,
          listed({rating_phrase(facts.rating), list_phrase(facts.holds)}),
          list_phrase(beside),
          spaced(local_time(facts.modified))};
}

std::string date_of(const Facts& facts) {
  return facts.taken.empty() ? local_time(facts.modified) : facts.taken;
}

}  // namespace akin::window
