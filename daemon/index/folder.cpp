#include "daemon/index/folder.hpp"

#include <algorithm>

namespace akind {

Folders empty_trees() {
  return {{{.parent = kTopFolder}, ""}, {{.parent = kTopOfImports}, ""}};
}

FolderId top_of(const Folders& folders, FolderId id) {
  while (!is_top(id)) {
    id = folders[id].parent;
  }
  return id;
}

std::string path_of(const Folders& folders, FolderId id) {
  std::size_t length = 0;
  for (FolderId at = id; !is_top(at); at = folders[at].parent) {
    length += 1 + folders[at].name.size();
  }

  std::string path(std::max<std::size_t>(length, 1), '/');
  for (FolderId at = id; !is_top(at); at = folders[at].parent) {
    length -= 1 + folders[at].name.size();
    std::ranges::copy(folders[at].name, path.begin() + length + 1);
  }
  return path;
}

}  // namespace akind
