#include "daemon/duplicates/series_group.hpp"

#include <algorithm>
#include <cmath>

#include "libsig/match/series/focus.hpp"

namespace akind {
namespace {

constexpr std::string_view kBurst = "burst";
constexpr std::string_view kRepeatedShots = "repeated shots";
constexpr std::string_view kBracket = "bracket";
constexpr std::string_view kFocusStack = "focus stack";

// A burst has a frame at least this often, in seconds. Nobody turns pages so fast.
constexpr double kBurstInterval = 1;

// The steps of a bracket are a third of a stop or more, and it has three exposures.
constexpr double kLeastStep = 0.25;
constexpr std::ptrdiff_t kFewestInBracket = 3;
// Automatic exposure drifts by less than the first, and grey levels alone prove less.
constexpr double kLeastBracketRange = 1.3;
constexpr double kLeastStepByLevels = 0.6;
constexpr double kGamma = 2.2;
// What a stop away from a bracket's middle costs, so that it outweighs a slight blur.
constexpr float kCostOfAStop = 0.3F;
constexpr float kCostOfDamage = 10;

// From what difference a frame gets each word: in the logarithm of sharpness, and in stops.
constexpr float kLessSharp = 0.08F;
constexpr float kBlurred = 0.35F;
constexpr double kOtherExposure = 0.5;

struct Frame {
  /// How much light it shows, in stops.
  double level() const { return kGamma * std::log2(1.0 + posed.quality.lightness); }

  const Shot* shot = nullptr;
  sig::FileInfo info;
  SurveyedFile file;
  sig::series::PosedFrame posed;
  float sharpness = 0;
  float merit = 0;
};

std::vector<Frame> frames_of(const sig::series::Moment& moment, std::span<const Shot> shots,
                             const Survey& survey, const SeriesSearch& search) {
  std::uint32_t side = UINT32_MAX;
  for (const auto& [place, pose] : moment) {
    side = std::min(side, shots[place].longer_side());
  }
  std::vector<Frame> frames;
  for (const auto& [place, pose] : moment) {
    const Shot& shot = shots[place];
    search.threads.progress(0, 0);
    const std::vector<SurveyedFile> files = survey.files_of(shot.picture);
    const auto quality = files.empty() ? std::nullopt : search.frames.measure(shot.picture, side);
    if (quality) {
      frames.push_back(
          {&shot, search.snapshot.info(shot.picture), files.front(), {*quality, pose}});
    }
  }
  return frames;
}

bool is_burst(std::span<const Frame> frames) {
  const auto& [first, last] = std::tie(frames.front(), frames.back());
  return first.info.hash_of(sig::Text::kBurstId) != 0 ||
         (first.shot->time &&
          *last.shot->time - *first.shot->time <= kBurstInterval * (std::ssize(frames) - 1));
}

/// A scanner may give all its pages one second, but it gives them no exposure.
bool are_pages(std::span<const Frame> frames) {
  const auto is_page = [](const Frame& frame) { return frame.posed.quality.is_page != 0; };
  return std::ranges::any_of(frames, is_page) &&
         !(is_burst(frames) && frames.front().info.exposure_microseconds != 0);
}

std::ptrdiff_t count_steps(std::vector<double> stops, double least_step) {
  std::ranges::sort(stops);
  const auto are_level = [&](double a, double b) { return b - a < least_step; };
  return std::unique(stops.begin(), stops.end(), are_level) - stops.begin();
}

/// Each frame's exposure in stops if they are a bracket, and else nothing. The bias tells, or else
/// the settings together with the grey levels, or those alone in files that have no settings.
std::vector<double> bracket_stops(std::span<const Frame> frames) {
  std::vector<double> biases;
  std::vector<double> settings;
  std::vector<double> levels;
  for (const Frame& frame : frames) {
    const sig::FileInfo& info = frame.info;
    const double f_number = std::max<double>(info.f_number_hundredths, 1);
    biases.push_back(info.bias_hundredths / 100.0);
    settings.push_back(std::log2(std::max<double>(info.exposure_microseconds, 1) *
                                 std::max<double>(info.iso, 1) / (f_number * f_number)));
    levels.push_back(frame.level());
  }
  const auto range = [](const std::vector<double>& stops) {
    return std::ranges::max(stops) - std::ranges::min(stops);
  };

  const sig::FileInfo& first = frames.front().info;
  const std::ptrdiff_t fewest = first.has(sig::Flag::kBracketed) ? 2 : kFewestInBracket;
  if (count_steps(biases, kLeastStep) >= fewest) {
    return biases;
  }
  if (count_steps(settings, kLeastStep) >= fewest &&
      (first.has(sig::Flag::kBracketed) ||
       std::min(range(settings), 2 * range(levels)) >= kLeastBracketRange)) {
    return settings;
  }
  const bool is_by_levels = first.exposure_microseconds == 0 &&
                            std::ssize(frames) >= kFewestInBracket &&
                            count_steps(levels, kLeastStepByLevels) == std::ssize(frames);
  return is_by_levels ? levels : std::vector<double>();
}

/// Gives each frame its merit, and says what kind of series they are.
std::string_view judge(std::vector<Frame>& frames) {
  std::vector<sig::series::PosedFrame> posed(frames.size());
  std::ranges::transform(frames, posed.begin(), &Frame::posed);
  const sig::series::FocusMap focus(posed);
  const std::vector<double> stops = bracket_stops(frames);
  std::vector<double> sorted = stops;
  std::ranges::sort(sorted);

  for (std::size_t at = 0; at < frames.size(); ++at) {
    Frame& frame = frames[at];
    frame.sharpness = focus.sharpness_of(at);
    frame.merit = frame.sharpness + sig::series::exposure_merit(frame.posed.quality);
    frame.merit -= frame.info.damage == sig::Damage::kNone ? 0 : kCostOfDamage;
    if (!stops.empty()) {
      const double middle = (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
      frame.merit -= kCostOfAStop * static_cast<float>(std::abs(stops[at] - middle));
    }
  }
  return !stops.empty()           ? kBracket
         : focus.is_focus_stack() ? kFocusStack
         : is_burst(frames)       ? kBurst
                                  : kRepeatedShots;
}

std::string why_first(std::span<const Frame> ranked, std::string_view kind) {
  if (kind == kBracket) {
    return "the best exposed of a bracket, whose frames are meant to be merged";
  }
  if (kind == kFocusStack) {
    return "the sharpest in the middle of a focus stack, whose frames are meant to be merged";
  }
  const Frame& sharpest = *std::ranges::max_element(ranked, {}, &Frame::sharpness);
  if (sharpest.sharpness - ranked[0].sharpness >= kLessSharp) {
    return sharpest.info.damage == sig::Damage::kNone ? "the best exposed of the sharper frames"
                                                      : "the best frame that is not damaged";
  }
  if (ranked[0].merit - ranked[1].merit < kLessSharp) {
    return "sharp and well exposed, though the next is about as good";
  }
  return ranked[0].sharpness - ranked[1].sharpness >= kLessSharp
             ? "the sharpest frame"
             : "the best exposed of the sharpest";
}

akin::Match match_of(const Frame& frame, const Frame& first, std::string_view kind,
                     const Snapshot& snapshot) {
  akin::Match match = frame.file.as_match(snapshot, frame.shot->picture);
  match.content = hex_of(snapshot.content(frame.shot->picture));
  const std::vector<std::string> companions = frame.file.companion_paths();
  match.companions.assign(companions.begin(), companions.end());
  match.stays = frame.file.stays;
  if (&frame == &first) {
    return match;
  }

  match.relation = akin::Relation::kSimilar;
  match.score = std::exp(frame.merit - first.merit);
  match.redundant = false;
  match.has = {"moment"};
  // People remove what is "blurred", and a merge needs every frame.
  if (kind == kFocusStack) {
    match.differences.emplace_back("other focus");
  } else if (const float loss = first.sharpness - frame.sharpness; loss >= kLessSharp) {
    match.differences.emplace_back(loss >= kBlurred && kind != kBracket ? "blurred" : "less sharp");
  }
  if (const double stops = frame.level() - first.level(); std::abs(stops) >= kOtherExposure) {
    match.differences.emplace_back(stops < 0 ? "darker" : "brighter");
  }
  return match;
}

}  // namespace

std::optional<akin::Group> series_of(const sig::series::Moment& moment, std::span<const Shot> shots,
                                     const Survey& survey, const SeriesSearch& search) {
  std::vector<Frame> frames = frames_of(moment, shots, survey, search);
  if (frames.size() < 2 || are_pages(frames)) {
    return std::nullopt;
  }
  akin::Group group;
  group.kind = judge(frames);
  std::ranges::stable_sort(frames, std::greater(), &Frame::merit);
  group.why = why_first(frames, group.kind);
  for (const Frame& frame : frames) {
    group.files.push_back(match_of(frame, frames.front(), group.kind, search.snapshot));
  }
  return group;
}

}  // namespace akind
