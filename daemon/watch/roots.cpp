#include "daemon/watch/roots.hpp"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "daemon/paths.hpp"

namespace akind {
namespace {

constexpr std::string_view kFirstLine = "akin folders 1";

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
      roots.imports = word == "imports-held" ? Imports::kHeld : Imports::kLost;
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
  if (imports != Imports::kNone) {
    output << (imports == Imports::kHeld ? "imports-held\n" : "imports-lost\n");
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

std::vector<std::string> Roots::paths() const {
  std::vector<std::string> all;
  all.reserve(by_path.size());
  for (const auto& [path, root] : by_path) {
    all.push_back(path);
  }
  return all;
}

void Roots::add(const std::string& path, Root root, const Exclusions& exclusions) {
  std::erase_if(by_path, [&](const auto& other) {
    return other.second.is_borrowed() && exclusions.reaches(path, other.first);
  });
  by_path[path] = root;
}

}  // namespace akind
