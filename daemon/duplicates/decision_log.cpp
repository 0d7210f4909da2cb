#include "daemon/duplicates/decision_log.hpp"

#include <algorithm>

#include "daemon/bytes.hpp"
#include "daemon/refusal.hpp"

namespace akind {
namespace {

constexpr std::uint32_t kKeptFiles = 1;

/// About a page, so that damage to a rewritten log costs no more than that.
constexpr std::size_t kDecisionsAnEntry = 24;

static_assert(sizeof(Stamp) == 40 && sizeof(Content) == 16, "these are stored");

}  // namespace

std::string encode_decisions(std::span<const Decision> decisions) {
  std::string entry(bytes_of(kKeptFiles));
  for (const Decision& decision : decisions) {
    entry.append(bytes_of(decision.content)).append(bytes_of(decision.stamp));
    append_counted(entry, decision.path);
  }
  return entry;
}

std::optional<std::vector<Decision>> decode_decisions(std::string_view entry) {
  ByteReader reader(entry);
  if (reader.take<std::uint32_t>() != kKeptFiles) {
    return std::nullopt;
  }
  std::vector<Decision> decisions;
  while (!reader.rest().empty()) {
    decisions.push_back(
        {reader.take<Content>(), reader.take<Stamp>(), std::string(reader.take_counted())});
  }
  return reader.has_failed() ? std::nullopt : std::optional(std::move(decisions));
}

std::pair<std::vector<Decision>, bool> DecisionLog::salvage() const {
  std::vector<Decision> all;
  const bool is_whole = log_.read([&](std::string_view entry) {
    std::optional<std::vector<Decision>> some = decode_decisions(entry);
    if (!some) {
      refuse(akin::ErrorCode::kFailed,
             "a later release of akin has stored which files you keep; use that one");
    }
    std::ranges::move(*some, std::back_inserter(all));
  });
  return {std::move(all), is_whole};
}

std::vector<Decision> DecisionLog::read() const {
  auto [all, is_whole] = salvage();
  if (!is_whole) {
    refuse(akin::ErrorCode::kFailed,
           "the list of files that you keep is damaged; 'akin check' saves what is left of it");
  }
  return std::move(all);
}

bool DecisionLog::repair() {
  const auto [all, is_whole] = salvage();
  if (!is_whole) {
    replace(all);
  }
  return !is_whole;
}

void DecisionLog::add(std::span<const Decision> decisions) {
  if (!decisions.empty()) {
    log_.append(encode_decisions(decisions), [] {});
  }
}

void DecisionLog::replace(std::span<const Decision> decisions) {
  log_.replace([&] {
    const auto some = decisions.first(std::min(decisions.size(), kDecisionsAnEntry));
    decisions = decisions.subspan(some.size());
    return some.empty() ? std::string() : encode_decisions(some);
  });
}

}  // namespace akind
