#include "client/tidy/summary.hpp"

#include <algorithm>

#include "client/text/phrases.hpp"

namespace akin::tidy {
namespace {

/// With its slash.
std::string_view folder_part(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
}

Path without_slash(std::string_view folder) {
  return folder.substr(0, std::max<std::size_t>(folder.size(), 2) - 1);
}

std::string_view common_start(const Plan& plan) {
  std::string_view common;
  const auto meet = [&](std::string_view path) {
    const std::size_t length = std::ranges::mismatch(common, path).in1 - common.begin();
    common = folder_part(common.empty() ? path : common.substr(0, length));
  };
  for (const Step& step : plan.steps) {
    for (const Item& item : step.items) {
      meet(item.file.path);
      meet(item.stand_ins.empty() ? item.file.path : item.stand_ins.front().path);
    }
  }
  return common;
}

std::vector<FolderSummary> summarize(
    const Plan& plan, const std::function<std::string_view(std::string_view)>& folder_of) {
  std::map<std::string_view, std::vector<const Item*>> items;
  for (const Step& step : plan.steps) {
    for (const Item& item : step.items) {
      items[folder_of(item.file.path)].push_back(&item);
    }
  }

  std::vector<FolderSummary> summaries;
  for (auto& [folder, within] : items) {
    FolderSummary summary{without_slash(folder), {}, {}, std::move(within)};
    std::map<std::string_view, std::uint64_t> counts;
    for (const Item* item : summary.items) {
      summary.amount.add(item->file.size, item->is_companion());
      if (!item->is_companion()) {
        ++counts[folder_of(item->stand_ins.front().path)];
      }
    }
    for (const auto& [other, count] : counts) {
      summary.instead.emplace_back(without_slash(other), count);
    }
    std::ranges::stable_sort(summary.instead, std::greater(),
                             [](const auto& other) { return other.second; });
    summaries.push_back(std::move(summary));
  }
  return summaries;
}

}  // namespace

void Amount::add(std::uint64_t size, bool is_companion) {
  ++(is_companion ? companions : pictures);
  bytes += size;
}

std::string Amount::phrase() const {
  return count_phrase(pictures, "picture") +
         (companions == 0 ? "" : " and " + count_phrase(companions, "companion file")) + " (" +
         size_phrase(bytes) + ")";
}

Amount total_of(const Plan& plan) {
  Amount total;
  for (const Step& step : plan.steps) {
    for (const Item& item : step.items) {
      total.add(item.file.size, item.is_companion());
    }
  }
  return total;
}

Path common_folder(const Plan& plan) {
  return without_slash(common_start(plan));
}

std::vector<FolderSummary> by_folder(const Plan& plan) {
  return summarize(plan, folder_part);
}

std::vector<FolderSummary> by_tree(const Plan& plan) {
  return summarize(plan, [length = common_start(plan).size()](std::string_view path) {
    const std::size_t slash = path.find('/', length);
    return path.substr(0, slash == std::string_view::npos ? length : slash + 1);
  });
}

}  // namespace akin::tidy
