#include "client/catalog/narrowing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "client/catalog/keys.hpp"
#include "client/protocol/period.hpp"
#include "client/protocol/utf8.hpp"

namespace akin::catalog {
namespace {

// Past this many hits, as among pages from one template, keys that fit worse would add only noise.
constexpr std::size_t kMostHits = 30'000;

// One row in fifteen is this many standard deviations nearer than a random code.
constexpr double kNearDeviations = 1.5;

Ids ids_in(const Result& rows) {
  Ids ids;
  for (const ResultRow& row : rows) {
    ids.push_back(row.integer("id"));
  }
  return ids;
}

/// Makes sure that nothing but a known name gets into a statement.
const std::string& known_code(const std::string& name) {
  constexpr std::array kNames{"look", "meaning", "color", "texture", "shape", "hash"};
  if (std::ranges::count(kNames, name) == 0) {
    throw Error(ErrorCode::kUnsupportedVersion,
                fmt::format("the daemon asks for a code {}, which the catalogue lacks", name));
  }
  return name;
}

}  // namespace

Narrowing::Narrowing(Database& database, const Partitions& partitions, const Find& query,
                     const SearchPlan& plan, const std::optional<Ids>& hosts)
    : database_(database), partitions_(partitions) {
  if (hosts) {
    require("host = ANY (" + parameters_.add(bigints(*hosts)) + ")");
  }
  require_folders(query.in);
  const Period period = period_between(query.after, query.before);
  if (period.begin != Period().begin) {
    require("date >= " + parameters_.add(timestamp(period.begin)));
  }
  if (period.end != Period().end) {
    require("date < " + parameters_.add(timestamp(period.end)));
  }
  if (!query.camera.empty()) {
    require("camera = ANY (" + parameters_.add(texts(plan.cameras)) + ")");
  }
  if (query.min_side > 0) {
    require(fmt::format("width >= {0} AND height >= {0}", parameters_.add(bigint(query.min_side))));
  }
}

Ids Narrowing::identical(std::span<const Record> examples, std::size_t most) {
  Parameters parameters = parameters_;
  std::vector<std::string> contents;
  for (const Record& example : examples) {
    contents.push_back(parameters.add(uuid(example.content)));
  }
  const std::string each =
      partitions_.each(fmt::format("SELECT id FROM akin.files_# WHERE content IN ({}){} LIMIT {}",
                                   fmt::join(contents, ", "), conditions_, most));
  return ids_in(
      look_up(fmt::format("SELECT id FROM ({}) AS found LIMIT {}", each, most), parameters));
}

Ids Narrowing::likely_copies(std::span<const KeyProbe> probes, std::size_t most) {
  std::map<std::uint64_t, int> evidence;
  std::size_t hits = 0;
  for (const KeyRing& ring : rings_around(probes)) {
    if (hits >= kMostHits) {
      break;
    }
    Parameters parameters = parameters_;
    // The subquery hides the keys from the planner, which would take as long over them as the
    // index.
    const std::string each = partitions_.each(fmt::format(
        "SELECT k.id FROM akin.keypoints_# k{} WHERE key = ANY ((SELECT {})::bigint[]){}",
        conditions_.empty() ? "" : " JOIN akin.files_# f ON f.id = k.id",
        parameters.add(bigints(ring.keys)), conditions_));
    for (const std::uint64_t id : ids_in(look_up(
             fmt::format("SELECT id FROM ({}) AS found LIMIT {}", each, kMostHits), parameters))) {
      evidence[id] += ring.evidence;
      ++hits;
    }
  }

  std::vector<std::pair<std::uint64_t, int>> ranked(evidence.begin(), evidence.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& row) { return row.second; });
  Ids ids(std::min(ranked.size(), most));
  std::ranges::transform(std::span(ranked).first(ids.size()), ids.begin(),
                         [](const auto& row) { return row.first; });
  return ids;
}

Ids Narrowing::nearest(const Shortlist& shortlist) {
  // Among many rows the nearest are all well within chance, which one distance tells.
  Ids scanned;
  if (conditions_.empty() && !shortlist.vector.empty() && !shortlist.uncovered) {
    scanned = nearest_by_codes(shortlist, /*only_near=*/true);
  }
  if (scanned.size() < shortlist.scanned) {
    scanned = nearest_by_codes(shortlist, /*only_near=*/false);
  }
  return scanned.size() <= shortlist.kept ? scanned : nearest_by_vector(shortlist, scanned);
}

std::uint64_t Narrowing::uncovered() {
  const std::string each = partitions_.each(
      "SELECT count(*) AS files FROM akin.files_# WHERE meaning_code IS NULL" + conditions_);
  return database_
      .run("SELECT sum(files)::bigint AS files FROM (" + each + ") AS found", parameters_)
      .front()
      .integer("files");
}

void Narrowing::require(const std::string& condition) {
  conditions_ += " AND " + condition;
}

void Narrowing::require_folders(const std::vector<Path>& folders) {
  // An index has canonical paths. Another machine's links are not known here, but this one's are.
  std::set<std::string> starts;
  for (const Path& folder : folders) {
    std::error_code absent;
    starts.insert((folder / "").lexically_normal());
    if (const Path canonical = std::filesystem::canonical(folder, absent); !absent) {
      starts.insert(canonical / "");
    }
  }

  std::vector<std::string> choices;
  choices.reserve(starts.size());
  for (const std::string& start : starts) {
    choices.push_back(is_utf8(start)
                          ? fmt::format("starts_with(path, {})", parameters_.add(text(start)))
                          : fmt::format("position({} IN exact_path) = 1",
                                        parameters_.add(bytea(std::as_bytes(std::span(start))))));
  }
  if (!choices.empty()) {
    require(fmt::format("({})", fmt::join(choices, " OR ")));
  }
}

Ids Narrowing::nearest_by_codes(const Shortlist& shortlist, bool only_near) {
  Parameters parameters = parameters_;
  std::map<std::uint32_t, std::vector<std::string>> levels;
  for (const CodeDistance& distance : shortlist.distances) {
    levels[distance.level].push_back(fmt::format("{} * ({}_code <~> {})", distance.weight,
                                                 known_code(distance.code),
                                                 parameters.add(bits(distance.bits))));
  }
  std::vector<std::string> sums;
  std::vector<std::string> names;
  for (const auto& [level, terms] : levels) {
    names.push_back(fmt::format("distance_{}", level));
    sums.push_back(fmt::format("{} AS {}", fmt::join(terms, " + "), names.back()));
  }

  std::string among = shortlist.uncovered             ? "meaning_code IS NULL"
                      : shortlist.vector == "meaning" ? "meaning_code IS NOT NULL"
                                                      : "true";
  if (only_near) {
    const CodeDistance& signs =
        *std::ranges::max_element(shortlist.distances, {}, &CodeDistance::weight);
    const double width = signs.bits.size();
    among += fmt::format(" AND {}_code <~> {} < {:.0f}", known_code(signs.code),
                         parameters.add(bits(signs.bits)),
                         (width - kNearDeviations * std::sqrt(width)) / 2);
  }
  const std::string order =
      fmt::format("ORDER BY {} LIMIT {}", fmt::join(names, ", "), shortlist.scanned);
  const std::string each =
      partitions_.each(fmt::format("SELECT id, {} FROM akin.files_# WHERE {}{} {}",
                                   fmt::join(sums, ", "), among, conditions_, order));
  return ids_in(
      database_.run(fmt::format("SELECT id FROM ({}) AS found {}", each, order), parameters));
}

Ids Narrowing::nearest_by_vector(const Shortlist& shortlist, const Ids& among) {
  const std::string order = fmt::format("ORDER BY distance LIMIT {}", shortlist.kept);
  const std::string each = partitions_.each(
      fmt::format("SELECT id, {} {} $1::halfvec AS distance FROM akin.signatures_#"
                  " WHERE id = ANY ($2::bigint[]) {}",
                  known_code(shortlist.vector), shortlist.by_product ? "<#>" : "<=>", order));
  return ids_in(look_up(fmt::format("SELECT id FROM ({}) AS found {}", each, order),
                        {halfvec(shortlist.direction), bigints(among)}));
}

Result Narrowing::look_up(const std::string& statement, const Parameters& parameters) {
  database_.run_script("SET LOCAL enable_seqscan = off");
  Result result = database_.run(statement, parameters);
  database_.run_script("SET LOCAL enable_seqscan TO DEFAULT");
  return result;
}

std::vector<std::string> list_cameras(Database& database, const Partitions& partitions) {
  std::vector<std::string> names;
  for (const ResultRow& row : database.run(partitions.each(
           "SELECT camera FROM akin.files_# WHERE camera IS NOT NULL GROUP BY camera"))) {
    names.push_back(row.text("camera"));
  }
  return names;
}

}  // namespace akin::catalog
