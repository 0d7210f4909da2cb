#include "daemon/query/filter.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <ctime>
#include <unordered_map>

#include "daemon/refusal.hpp"

namespace akind {
namespace {

constexpr std::int64_t kNanosecondsASecond = 1'000'000'000;
// No time zone is further from UTC.
constexpr std::int64_t kLargestUtcOffset = std::int64_t{15} * 3600;

// People paste a make as other programs show it, such as "OLYMPUS IMAGING CORP.", of which the
// index has the first word.
constexpr std::array<std::string_view, 12> kCompanyWords = {
    "corporation", "corp",    "company", "co",   "ltd",    "inc",
    "imaging",     "optical", "photo",   "film", "camera", "ag"};

// Shorter words, such as "x" and "iii", tell one model from the next.
constexpr std::size_t kLeastPartOfAWord = 4;

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

/// In lower case, and without the punctuation that people leave out or add.
std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  boost::split(words, boost::to_lower_copy(std::string(text)), boost::is_any_of(" \t-_.,/()"));
  std::erase(words, "");
  return words;
}

/// Whether `word` is in the name, as one of its runs of letters or of digits, or as several: a D70
/// is no D700, nor a Mark II a Mark III. Only a longer word may be part of a run, as "fuji" is.
bool mentions(const std::vector<std::string>& name, const std::string& word) {
  std::string letters;
  std::vector<bool> is_edge;
  for (const std::string& part : name) {
    if (word.size() >= kLeastPartOfAWord && std::ranges::none_of(word, is_digit) &&
        part.find(word) != std::string::npos) {
      return true;
    }
    letters += part;
    for (std::size_t at = 0; at < part.size(); ++at) {
      is_edge.push_back(at == 0 || is_digit(part[at - 1]) != is_digit(part[at]));
    }
  }
  is_edge.push_back(true);

  for (auto at = letters.find(word); at != std::string::npos; at = letters.find(word, at + 1)) {
    if (is_edge[at] && is_edge[at + word.size()]) {
      return true;
    }
  }
  return false;
}

bool mentions_all(std::string_view name, std::span<const std::string> words) {
  return std::ranges::all_of(words, std::bind_front(mentions, words_in(name)));
}

/// Tells whether a camera's name has all of some words. A library has few cameras, in long runs.
class CameraTest {
 public:
  using Name = decltype(sig::FileInfo::camera_text);

  explicit CameraTest(std::span<const std::string> words) : words_(words) {}

  bool operator()(const Name& name) {
    if (name != last_) {
      last_ = name;
      const std::string text(name.begin(), std::ranges::find(name, '\0'));
      const auto [known, is_new] = verdicts_.try_emplace(text);
      if (is_new) {
        known->second = mentions_all(text, words_);
      }
      verdict_ = known->second;
    }
    return verdict_;
  }

 private:
  std::span<const std::string> words_;
  std::unordered_map<std::string, bool> verdicts_;
  Name last_{};
  bool verdict_ = false;
};

/// Whether the wall clock here showed a time in `period` when a file was last changed.
bool was_modified_in(const akin::Period& period, const Stamp& stamp) {
  const std::time_t time = stamp.modified / kNanosecondsASecond;
  const auto is_near = [&](std::int64_t bound) {
    return time - kLargestUtcOffset <= bound && bound <= time + kLargestUtcOffset;
  };
  // Asking the time zone takes longer than all the rest.
  return period.contains(is_near(period.begin) || is_near(period.end) ? wall_clock_of(stamp)
                                                                      : time);
}

}  // namespace

std::int64_t wall_clock_of(const Stamp& stamp) {
  const std::time_t time = stamp.modified / kNanosecondsASecond;
  std::tm local{};
  localtime_r(&time, &local);
  return time + local.tm_gmtoff;
}

Filter::Filter(const akin::Find& request)
    : period_(akin::period_between(request.after, request.before)),
      camera_words_(words_in(request.camera)),
      min_side_(request.min_side),
      min_score_(request.min_score.value_or(0)),
      includes_offline_(request.offline) {
  if (!request.camera.empty() && camera_words_.empty()) {
    refuse(akin::ErrorCode::kBadRequest, "a camera is named by its make or model, such as canon");
  }
  if (!(min_score_ >= 0 && min_score_ <= 1)) {
    refuse(akin::ErrorCode::kBadRequest, "the least score must be from 0 to 1");
  }
  if (!camera_words_.empty()) {
    const auto is_company = [](const std::string& word) {
      return std::ranges::count(kCompanyWords, word) > 0;
    };
    camera_words_.erase(std::remove_if(camera_words_.begin() + 1, camera_words_.end(), is_company),
                        camera_words_.end());
  }
}

std::shared_ptr<const Selection> Filter::select(const View& view,
                                                std::span<const std::string> folders) const {
  std::shared_ptr<const Selection> present = view.select(folders);
  const bool narrows = period_ != akin::Period() || !camera_words_.empty() || min_side_ > 0;
  if (!narrows && !includes_offline_) {
    return present;
  }

  sig::RowSet files =
      includes_offline_ ? present->files | view.offline_files(folders) : present->files;
  if (narrows) {
    files = passing(view.snapshot(), std::move(files));
  }
  sig::RowSet pictures = view.snapshot().pictures_of(files);
  return std::make_shared<Selection>(Selection{std::move(files), std::move(pictures)});
}

bool Filter::passes_camera(std::string_view name) const {
  return mentions_all(name, camera_words_);
}

bool Filter::passes_score(double score) const {
  // A score that was printed with six digits must pass when it is given back.
  constexpr double kRounding = 1e-6;
  return score + kRounding >= min_score_;
}

sig::RowSet Filter::passing(const Snapshot& snapshot, sig::RowSet files) const {
  const auto pictures = snapshot.picture_column();
  const sig::RowSet& inspected = snapshot.present(attribute::kInfo.id);
  const auto keep_if = [&](auto passes) {
    files.erase_if([&](FileRow row) {
      return pictures[row] >= inspected.rows() || !passes(row, pictures[row]);
    });
  };

  if (min_side_ > 0) {
    const auto sizes = snapshot.field(attribute::kEncoding, &Encoding::size);
    keep_if([&](FileRow /*row*/, PictureRow picture) {
      return std::min(sizes[picture].width, sizes[picture].height) >= min_side_;
    });
  }
  if (!camera_words_.empty()) {
    const auto names = snapshot.field(attribute::kInfo, &sig::FileInfo::camera_text);
    CameraTest is_wanted(camera_words_);
    keep_if([&](FileRow /*row*/, PictureRow picture) {
      return inspected.contains(picture) && is_wanted(names[picture]);
    });
  }
  if (period_ != akin::Period()) {
    const auto times = snapshot.field(attribute::kInfo, &sig::FileInfo::taken);
    const auto records = snapshot.file_column();
    keep_if([&](FileRow row, PictureRow picture) {
      const std::int64_t taken = inspected.contains(picture) ? times[picture] : 0;
      return taken != 0 ? period_.contains(taken) : was_modified_in(period_, records[row].stamp);
    });
  }
  return files;
}

}  // namespace akind
