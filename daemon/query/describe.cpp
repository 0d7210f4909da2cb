#include <fmt/chrono.h>

#include <array>

#include "daemon/query/example.hpp"
#include "daemon/query/query.hpp"

namespace akind {
namespace {

// By sig::Format, sig::ColorModel and sig::Chroma.
constexpr std::array kFormats = {"",    "JPEG", "PNG",  "GIF",     "WebP", "TIFF",
                                 "BMP", "HEIC", "AVIF", "JPEG XL", "RAW"};
constexpr std::array kColorModels = {"", "gray", "palette", "color", "CMYK", "sensor", "Lab"};
constexpr std::array kChromas = {"", "4:4:4", "4:2:2", "4:2:0"};

// These have fields of their own.
constexpr std::array<std::string_view, 7> kToldOtherwise = {
    "date", "place", "camera", "exposure", "rating", "frames", "depth"};

/// A stored enumeration may hold any value.
template <typename Enum>
const char* word_for(Enum value, std::span<const char* const> words) {
  const auto at = static_cast<std::size_t>(value);
  return at < words.size() ? words[at] : "";
}

/// As ISO 8601 has it, with only the parts that the file gives.
std::string capture_time(const sig::FileInfo& info) {
  std::tm parts{};
  if (const std::time_t taken = info.taken; taken == 0 || gmtime_r(&taken, &parts) == nullptr) {
    return {};
  }
  std::string text = fmt::format("{:%Y-%m-%dT%H:%M:%S}", parts);
  if (info.has(sig::Flag::kSubseconds)) {
    text += fmt::format(".{:03}", info.taken_microseconds / 1000);
  }
  if (const int minutes = info.utc_offset_minutes; info.has(sig::Flag::kUtcOffset)) {
    text += fmt::format("{}{:02}:{:02}", minutes < 0 ? '-' : '+', std::abs(minutes) / 60,
                        std::abs(minutes) % 60);
  }
  return text;
}

template <typename Value>
std::optional<Value> only_if(bool is_known, Value value) {
  return is_known ? std::optional(value) : std::nullopt;
}

akin::Facts facts_of(const Example& example) {
  const sig::FileInfo& info = example.signature.info;
  const Encoding& encoding = example.signature.encoding;
  akin::Facts facts{example.described()};
  facts.format = word_for(encoding.format, kFormats);
  facts.quality = only_if<std::uint32_t>(encoding.quality != 0, encoding.quality);
  if (!info.is_known()) {
    return facts;
  }

  facts.bits = only_if<std::uint32_t>(info.bits != 0, info.bits);
  facts.frames = only_if<std::uint32_t>(info.frames != 0, info.frames);
  facts.color_model = word_for(info.color_model, kColorModels);
  facts.chroma = word_for(info.chroma, kChromas);
  facts.damage = state_of(info.damage);

  facts.taken = capture_time(info);
  facts.camera = info.camera();
  facts.software = info.software();
  facts.exposure = only_if(info.exposure_microseconds != 0, info.exposure_microseconds / 1e6);
  facts.f_number = only_if(info.f_number_hundredths != 0, info.f_number_hundredths / 100.0);
  facts.iso = only_if<std::uint32_t>(info.iso != 0, info.iso);
  facts.bias = only_if(info.has(sig::Flag::kBias), info.bias_hundredths / 100.0);
  facts.latitude_e7 = only_if(info.has_place(), info.latitude);
  facts.longitude_e7 = only_if(info.has_place(), info.longitude);
  facts.rating = only_if<std::int32_t>(info.rating != 0, info.rating);

  for (const std::string_view word : sig::lacks({}, info)) {
    if (std::ranges::count(kToldOtherwise, word) == 0) {
      facts.holds.emplace_back(word);
    }
  }
  return facts;
}

}  // namespace

akin::Description describe(const akin::Describe& request, const Context& context) {
  const std::shared_ptr<const View> view = context.indexer.view();
  akin::Description description;
  for (const akin::Path& path : request.files) {
    context.progress("reading", description.files.size(), request.files.size());
    akin::Facts& facts = description.files.emplace_back(akin::Facts{{.path = path}});
    try {
      facts = facts_of(read_example({path, {}}, *view, context.pool));
    } catch (const akin::Error& error) {
      facts.problem = error.what();
    }
  }
  return description;
}

}  // namespace akind
