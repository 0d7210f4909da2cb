#include "daemon/watch/roots.hpp"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "daemon/paths.hpp"

namespace akind {
namespace {

constexpr std::string_view kFirstLine = "akin folders 1";

// The use of a borrowed folder is recorded no more finely than this, since that takes a sync.
constexpr std::int64_t kUseSeconds = 600;

}  // namespace

Roots Roots::parse(const std::string& text) {
  std::istringstream input(text);
  std::string word;
  if (!std::getline(input, word) || word != kFirstLine) {
    throw std::runtime_error(fmt::format("line 1 is not \"{}\"", kFirstLine));
  }

  Roots roots;
  while (input >> word) {
    const std::size_t start = input.eof() ? text.size() : static_cast<std::size_t>(input.tellg());
    if (word == "imports-held" || word == "imports-lost") {
      roots.names_imports = true;
      continue;
    }

    Root root;
    std::string path;
    const bool known = word == "watched" || (word == "borrowed" && input >> root.last_used);
    if (!known || !(input >> std::quoted(path)) || !path.starts_with('/')) {
      const auto line = 1 + std::count(text.begin(), text.begin() + start, '\n');
      throw std::runtime_error(fmt::format("line {} is damaged", line));
    }
    roots.by_path[path] = root;
  }
  return roots;
}

std::string Roots::serialize() const {
  std::ostringstream output;
  output << kFirstLine << '\n';
  for (const auto& [path, root] : by_path) {
    output << (root.is_borrowed() ? fmt::format("borrowed {} ", root.last_used) : "watched ")
           << std::quoted(path) << '\n';
  }
  return output.str();
}

const Root* Roots::covering(std::string_view path, const Exclusions& exclusions) const {
  // The nearest root will do: none that is borrowed is in reach of one that is watched.
  for (;; path = parent_of(path)) {
    if (const auto found = by_path.find(path); found != by_path.end()) {
      return &found->second;
    }
    if (path == "/" || exclusions.excludes(parent_of(path), name_of(path))) {
      return nullptr;
    }
  }
}

bool Roots::watches(std::string_view path, const Exclusions& exclusions) const {
  const Root* root = covering(path, exclusions);
  return root != nullptr && !root->is_borrowed();
}

std::vector<std::string> Roots::paths() const {
  std::vector<std::string> all;
  all.reserve(by_path.size());
  for (const auto& [path, root] : by_path) {
    all.push_back(path);
  }
  return all;
}

void Roots::add(const std::string& path, Root root, const Exclusions& exclusions) {
  const auto inside = below(by_path, path);
  for (auto other = inside.begin(); other != inside.end();) {
    const bool is_needless = other->second.is_borrowed() && exclusions.reaches(path, other->first);
    other = is_needless ? by_path.erase(other) : std::next(other);
  }
  by_path[path] = root;
}

bool Roots::borrow(const std::string& path, std::int64_t now, const Exclusions& exclusions) {
  auto* root = const_cast<Root*>(covering(path, exclusions));
  if (root == nullptr) {
    add(path, {now}, exclusions);
  } else if (root->is_borrowed() && std::abs(now - root->last_used) >= kUseSeconds) {
    root->last_used = now;
  }
  return root == nullptr;
}

bool Roots::expire(std::int64_t now, const std::function<bool(const std::string&)>& is_there) {
  // A date in the future is from a clock that was wrong. The day then counts from its correction.
  for (auto& [path, root] : by_path) {
    root.last_used = std::min(root.last_used, now);
  }
  return std::erase_if(by_path, [&](const auto& named) {
           const auto& [path, root] = named;
           return root.is_borrowed() &&
                  (now >= root.last_used + kBorrowedSeconds || !is_there(path));
         }) > 0;
}

std::optional<std::int64_t> Roots::next_expiry() const {
  std::optional<std::int64_t> next;
  for (const auto& [path, root] : by_path) {
    if (root.is_borrowed()) {
      next = std::min(next.value_or(INT64_MAX), root.last_used + kBorrowedSeconds);
    }
  }
  return next;
}

}  // namespace akind
