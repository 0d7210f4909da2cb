#pragma once

#include "akin/protocol/basics.hpp"

#pragma GCC visibility push(default)

/// Asking about pictures: `find`, `compare`, thumbnails and what a file is.
namespace akin {

/// The most stacks that one query may ask for. Each is sought among all the candidates, so time
/// grows with the square of their number.
inline constexpr std::uint32_t kMaxStacks = 2000;

struct Answer {
  /// Canonical; "-" for an example that was in memory.
  std::vector<Path> examples;
  /// Files that were not searchable yet, and folders that were yet to be listed.
  std::uint64_t pending = 0;
  std::vector<Match> matches;
  /// Folders of the request that are not watched, and so are kept for a day only.
  std::vector<Path> borrowed;
  /// Watched folders that would have been searched, but are unmounted, unreadable or gone.
  std::vector<Path> offline = {};
  /// Searched pictures whose meaning is not known yet, so that only their look could find them.
  /// Absent unless the query went by meaning.
  std::optional<std::uint64_t> uncovered = {};
  /// For the next page. Absent unless the query had a cursor, and on the last page.
  std::optional<std::string> cursor = {};
  AKIN_FIELDS(examples, pending, matches, borrowed, offline, uncovered, cursor);
};

struct Find {
  static constexpr const char* kOp = "find";
  using Result = Answer;

  std::vector<Example> examples;
  std::vector<Example> unlike;
  std::vector<Path> in;
  std::uint32_t count = 20;
  /// "look", "meaning", or a ranking such as "color:200,shape"; empty for the best one.
  std::string by;
  /// Whether to wait until folders of `in` that were not indexed are.
  bool wait = true;
  /// What the pictures should show, in any language. Needs meaning to be on.
  std::string words = {};
  /// Whether `count` is of pictures, each with its identical files and copies stacked in one match.
  bool stack = false;
  /// Dates as people type them: "2019", "2019-05", "27 May 2019". They keep the pictures from the
  /// start of `after` up to the start of `before`, or to its end if `after` starts within it. A
  /// picture's date is that of its capture, or else of its file.
  std::string after = {};
  std::string before = {};
  /// Words that the camera's make and model must all have, in any letter case.
  std::string camera = {};
  /// The fewest pixels that a picture's shorter side may have.
  std::uint32_t min_side = 0;
  /// Without it, a search by words alone leaves out the pictures that do not fit them.
  std::optional<double> min_score = {};
  /// Whether to search the watched folders that are offline too.
  bool offline = false;
  /// Asks for a page of `count` matches that no earlier page had: empty for the first page, and
  /// then the cursor of the last Answer.
  std::optional<std::string> cursor = {};
  AKIN_FIELDS(examples, unlike, in, count, by, wait, words, stack, after, before, camera, min_side,
              min_score, offline, cursor);
};

/// How one query of several went. It has either an answer or an error.
struct Finding {
  std::optional<Answer> answer = {};
  std::optional<Failure> error = {};
  AKIN_FIELDS(answer, error);
};

/// Runs `query` for each of `examples` in place of its own, and then for each of `words` in place
/// of its own. Gives a Finding for each, in that order. One that is refused stops no other.
struct FindEach {
  static constexpr const char* kOp = "find-each";
  using Item = Finding;
  using Result = Count;

  Find query = {};
  std::vector<Example> examples = {};
  std::vector<std::string> words = {};
  AKIN_FIELDS(query, examples, words);
};

struct FamilyComparison {
  /// "color", "texture" or "shape".
  std::string family;
  /// In bits, of 32.
  std::uint32_t distance = 0;
  /// Properties that hold for one picture only.
  std::vector<std::string> only_a;
  std::vector<std::string> only_b;
  AKIN_FIELDS(family, distance, only_a, only_b);
};

/// Takes the point (x, y) of one picture to (xx x + xy y + dx, yx x + yy y + dy) of another. Both
/// count pixels from the top left corner of the upright picture.
struct Placement {
  double xx = 1;
  double xy = 0;
  double dx = 0;
  double yx = 0;
  double yy = 1;
  double dy = 0;
  AKIN_FIELDS(xx, xy, dx, yx, yy, dy);
};

struct Comparison {
  File a;
  File b;
  Relation relation = Relation::kSimilar;
  double score = 0;
  /// How b differs from a, if it is a copy.
  std::vector<std::string> differences;
  /// In bits, of 64.
  std::uint32_t hash_distance = 0;
  std::vector<FamilyComparison> families;
  /// With meaning on, the scores by look alone and by meaning alone, from 0 to 1.
  std::optional<double> look = {};
  std::optional<double> meaning = {};
  /// If asked to `align`, and they show a common view: where b lies in a.
  std::optional<Placement> placement = {};
  AKIN_FIELDS(a, b, relation, score, differences, hash_distance, families, look, meaning,
              placement);
};

struct Compare {
  static constexpr const char* kOp = "compare";
  using Result = Comparison;

  Example a;
  Example b;
  bool align = false;
  AKIN_FIELDS(a, b, align);
};

/// The most that one thumbnail's region may hold: nearly a 4K screen.
inline constexpr std::uint32_t kMaxRegionPixels = 8'000'000;

struct Region {
  std::uint32_t left = 0;
  std::uint32_t top = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  AKIN_FIELDS(left, top, width, height);
};

/// As much of a region as lies in the picture.
struct Pixels : Region {
  /// Of the whole picture, at the size that the region was cut from.
  std::uint32_t scaled_width = 0;
  std::uint32_t scaled_height = 0;
  /// sRGB, three bytes a pixel, row after row.
  Bytes rgb;
  AKIN_FIELDS(left, top, width, height, scaled_width, scaled_height, rgb);
};

struct Preview {
  Bytes jpeg;
  /// Of the file, not of the thumbnail.
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// In place of `jpeg`, if a region was asked for.
  std::optional<Pixels> pixels = {};
  /// Whether it is the small one that the index holds, and was not made from the file.
  bool stored = false;
  AKIN_FIELDS(jpeg, width, height, pixels, stored);
};

/// A file that is offline or only imported gets its stored thumbnail.
struct Thumbnail {
  static constexpr const char* kOp = "thumbnail";
  using Result = Preview;

  Example example;
  /// The longer side, up to 2048. A smaller picture is not enlarged.
  std::uint32_t side = 256;
  /// Asks for the exact pixels of this part of the thumbnail, whose side then has no limit.
  std::optional<Region> region = {};
  /// Asks for these bytes, whatever is at the example's path now: their stored thumbnail, if that
  /// is another file. Set it to the `content` of a Match.
  std::string content = {};
  AKIN_FIELDS(example, side, region, content);
};

/// What a file is. Whatever it does not say is absent.
struct Facts : File {
  /// Why nothing but its path is known: a sentence for the user.
  std::string problem = {};
  /// "JPEG", "PNG", "GIF", "WebP", "TIFF", "BMP", "HEIC", "AVIF", "JPEG XL" or "RAW".
  std::string format = {};
  /// A JPEG's, from 1 to 100; 100 for a lossless file.
  std::optional<std::uint32_t> quality = {};
  /// Of one sample.
  std::optional<std::uint32_t> bits = {};
  /// Frames or pages: 1 for a still.
  std::optional<std::uint32_t> frames = {};
  /// "gray", "palette", "color", "CMYK", "Lab" or "sensor".
  std::string color_model = {};
  /// "4:4:4", "4:2:2" or "4:2:0".
  std::string chroma = {};
  /// As in a Match.
  std::string damage = {};
  /// By the camera's clock: "2019-05-27T14:30:02", with ".120" and "+02:00" if the file has them.
  std::string taken = {};
  /// Make and model. This and `software` are a stranger's text.
  std::string camera = {};
  std::string software = {};
  /// In seconds.
  std::optional<double> exposure = {};
  std::optional<double> f_number = {};
  std::optional<std::uint32_t> iso = {};
  /// In stops.
  std::optional<double> bias = {};
  /// In ten-millionths of a degree, north and east.
  std::optional<std::int32_t> latitude_e7 = {};
  std::optional<std::int32_t> longitude_e7 = {};
  /// Stars, or -1 for rejected.
  std::optional<std::int32_t> rating = {};
  /// What else is in the file, in the words of Match::has: "caption", "video", "transparency".
  std::vector<std::string> holds = {};
  AKIN_FIELDS(path, width, height, size, modified, problem, format, quality, bits, frames,
              color_model, chroma, damage, taken, camera, software, exposure, f_number, iso, bias,
              latitude_e7, longitude_e7, rating, holds);
  static constexpr std::array<std::string_view, 9> kAbsentIfEmpty = {
      "problem", "format", "color_model", "chroma", "damage",
      "taken",   "camera", "software",    "holds"};
};

struct Description {
  /// In the request's order.
  std::vector<Facts> files;
  AKIN_FIELDS(files);
};

/// Answers from the index, and reads only the files that it lacks.
struct Describe {
  static constexpr const char* kOp = "describe";
  using Result = Description;

  std::vector<Path> files;
  AKIN_FIELDS(files);
};

}  // namespace akin

#pragma GCC visibility pop
