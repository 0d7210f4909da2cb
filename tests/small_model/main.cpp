// akin-meaning, but pinning the files that a test has made. It is never installed.

#include <cstdlib>
#include <sstream>

#include "client/meaning/install.hpp"

int main(int argc, char** argv) {
  akin::setup::PublishedModel model{
      .repository = "akin/small", .revision = "1234", .licence = "MIT", .files = {}};

  // "NAME SIZE SHA256" for each file, and then the size of the pack.
  const char* pins = std::getenv("SMALL_MODEL");
  std::istringstream words(pins == nullptr ? "" : pins);
  for (akin::setup::PublishedFile& file : model.files) {
    words >> file.name >> file.size >> file.sha256;
  }
  words >> model.pack_size;
  return words ? akin::setup::run(model, {argv, argv + argc}) : EXIT_FAILURE;
}
