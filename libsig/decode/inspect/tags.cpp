#include "libsig/decode/inspect/tags.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "libsig/decode/inspect/byte_scans.hpp"
#include "libsig/decode/inspect/reader.hpp"

namespace sig::inspection {
namespace {

/// Bounds memory. An editor's settings with many brush strokes reach some thousands.
constexpr std::size_t kMostValues = 100'000;

/// Longer than any date, number or name of a camera or a program.
constexpr std::size_t kMostFactBytes = 256;

/// Only a whole comment matches, since a person may have added to one. "#" stands for a number.
bool is_encoders_comment(std::string_view text) {
  std::string pattern;
  for (const char letter : text) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (!pattern.ends_with('#') || !(is_digit || letter == '.')) {
      pattern += is_digit ? '#' : letter;
    }
  }
  return is_among(
      pattern,
      {"CREATOR: gd-jpeg v# (using IJG JPEG v#), quality = #",
       "CREATOR: gd-jpeg v# (using IJG JPEG v#), default quality", "Created with GIMP",
       "Created with The GIMP", "Created with GIMP on a Mac", "Created with ezgif.com GIF maker",
       "Lavc#", "AppleMark", "LEAD Technologies Inc. V#", "Intel(R) JPEG Library, version [#]",
       "File written by Adobe Photoshop\u00A8 #", "Compressed by jpeg-recompress",
       "ACD Systems Digital Imaging", "gif.ski"});
}

bool is_utf8(std::string_view text) {
  int owed = 0;
  for (const std::uint8_t byte : unsigned_bytes(text)) {
    const int ones = std::countl_one(byte);
    if ((owed > 0) != (ones == 1) || ones > 4) {
      return false;
    }
    owed = ones > 1 ? ones - 1 : owed - ones;
  }
  return owed == 0;
}

}  // namespace

std::string normalized(std::string_view text) {
  const bool is_latin = !is_utf8(text);
  std::string result;
  bool owes_space = false;
  for (const std::uint8_t byte : unsigned_bytes(text)) {
    if (byte <= ' ') {
      owes_space = !result.empty();
      continue;
    }
    if (std::exchange(owes_space, false)) {
      result += ' ';
    }
    if (is_latin && byte >= 0x80) {
      result += static_cast<char>(0xC0 | byte >> 6);
      result += static_cast<char>(byte & 0xBF);
    } else {
      result += static_cast<char>(byte);
    }
  }
  return result;
}

bool Tags::has_room() {
  if (++count_ > kMostValues) {
    flags_.insert(Flag::kPartlyUnread);
  }
  return count_ <= kMostValues;
}

void Tags::add(Meaning meaning, std::string_view value, std::uint64_t name) {
  if (const Flag* flag = std::get_if<Flag>(&meaning)) {
    flags_.insert(*flag);
  } else if (const Payload* payload = std::get_if<Payload>(&meaning)) {
    add_payload(*payload, hash_of(value));
  } else if (const Text* text = std::get_if<Text>(&meaning)) {
    add_text(*text, value, name);
  } else if (const Locator* locator = std::get_if<Locator>(&meaning)) {
    locators_[locator->kind] += hash_of(normalized(value), name);
  } else if (const Setting* setting = std::get_if<Setting>(&meaning)) {
    const std::string plain = normalized(value.substr(0, value.find('/')));
    const bool is_zero = plain.find_first_not_of("0. ") == std::string::npos;
    settings_ |= std::uint32_t{setting->counts_zero || !is_zero} << setting->bit;
  } else if (const Fact* fact = std::get_if<Fact>(&meaning)) {
    std::string plain = normalized(value);
    if (plain.size() > kMostFactBytes) {
      add_text(Text::kOther, plain, name);
    } else if (!plain.empty() && has_room()) {
      facts_[*fact].push_back(std::move(plain));
    }
  }
}

void Tags::add_text(Text kind, std::string_view text, std::uint64_t name) {
  const bool is_list = kind == Text::kKeywords || kind == Text::kCreator;
  const bool is_named = kind == Text::kOther || kind == Text::kEdits || kind == Text::kFaces ||
                        kind == Text::kMakerNote;
  for (Fields list{text}; !list.rest.empty(); list.take(1)) {
    const std::string_view item = list.take(is_list ? list.rest.find(';') : text.size());
    const std::string plain = normalized(item);
    const bool is_routine =
        (kind == Text::kComment || kind == Text::kCaption) && is_encoders_comment(plain);
    if (!plain.empty() && !is_routine) {
      add_hash(set_of(kind), hash_of(plain, is_named ? name : 0));
    }
  }
}

void Tags::add_hash(std::size_t set, std::uint64_t hash) {
  if (has_room()) {
    hashes_[set].insert(hash);
  }
}

void Tags::count_locators() {
  for (const auto& [located, hash] : locators_) {
    for (const Payload kind : {Payload::kVideo, Payload::kViews, Payload::kDepthMap,
                               Payload::kGainMap, Payload::kOther}) {
      if (located.value_or(kind) == kind && !hashes_[set_of(kind)].empty()) {
        add_payload(kind, hash);
      }
    }
  }
}

void Tags::describe(FileInfo& info, Size size) && {
  describe_software(info);
  describe_date(info);
  describe_camera(info);
  describe_resolution(info);
  count_locators();
  info.settings = settings_;

  const std::vector<double> widths = numbers(Fact::kWidth);
  const std::vector<double> heights = numbers(Fact::kHeight);
  if (size.width > 0 && !widths.empty() && !heights.empty() && widths[0] > 0) {
    info.set(Flag::kResized,
             std::max(widths[0], heights[0]) != std::max(size.width, size.height) ||
                 std::min(widths[0], heights[0]) != std::min(size.width, size.height));
  }

  // Some of an editor's settings make another picture than all of them.
  if (auto& edits = hashes_[set_of(Text::kEdits)]; !edits.empty()) {
    edits = {std::reduce(edits.begin(), edits.end())};
    info.set(Flag::kHistory);
  }
  info.contents = Fingerprints(hashes_);
  for (const Flag flag : flags_) {
    info.set(flag);
  }
}

}  // namespace sig::inspection
