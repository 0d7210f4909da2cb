#include <malloc.h>

#include <cstdio>
#include <fstream>
#include <string_view>

#include "tools/model/meaning.hpp"
#include "tools/model/recipe.hpp"
#include "tools/model/studies.hpp"

namespace {

constexpr const char* kUsage = R"(Fits akin's default model, and measures its parts.
CLASSES is a folder with one subfolder of pictures for each class.

  akin-model fit CLASSES OUT            write extractor.bin and model.bin into OUT
  akin-model blocks CLASSES CLASSES...  fit to the first set with and without each block of
                                        features, and measure on the others
  akin-model properties CLASSES         how balanced and how redundant the named properties are
  akin-model costs CLASSES              time each step from pixels to codes
  akin-model stages DIR...              how much of the best 20 the coarse stages keep
  akin-model examples CLASSES...        one example against three
  akin-model paper CSV                  LSH, ITQ and S3PLH on each feature alone

  akin-model embed PACK INPUT VECTORS        run the network on a folder's pictures or a file's lines
  akin-model fit-meaning PICTURES TEXTS OUT  write meaning.bin into OUT, from two files of vectors
  akin-model meaning-stages PICTURES TEXTS   how much of the best 20 the codes of meaning keep
)";

void write_file(const std::filesystem::path& path, std::span<const std::byte> bytes) {
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (!file.flush()) {
    throw std::runtime_error("cannot write " + path.string());
  }
}

void fit(const std::filesystem::path& classes, const std::filesystem::path& out) {
  std::filesystem::create_directories(out);
  const model_tool::Fitted fitted = model_tool::Recipe(classes).fit(model_tool::Blocks().set());
  write_file(out / "extractor.bin", std::as_bytes(std::span(fitted.extractor.get(), 1)));
  write_file(out / "model.bin", fitted.model->serialize());
}

/// False if the arguments fit no command.
bool run(std::string_view command, model_tool::Folders paths) {
  if (command == "fit" && paths.size() == 2) {
    fit(paths[0], paths[1]);
  } else if (command == "blocks" && paths.size() >= 2) {
    model_tool::study_blocks(paths[0], paths.subspan(1));
  } else if (command == "properties" && paths.size() == 1) {
    model_tool::study_properties(paths[0]);
  } else if (command == "costs" && paths.size() == 1) {
    model_tool::study_costs(paths[0]);
  } else if (command == "stages") {
    model_tool::study_stages(paths);
  } else if (command == "examples") {
    model_tool::study_examples(paths);
  } else if (command == "paper" && paths.size() == 1) {
    model_tool::study_paper(paths[0]);
  } else if (command == "embed" && paths.size() == 3) {
    const std::vector<sig::Meaning> vectors = model_tool::embed_all(paths[0], paths[1]);
    write_file(paths[2], std::as_bytes(std::span(vectors)));
  } else if (command == "fit-meaning" && paths.size() == 3) {
    const auto space = model_tool::fit_meaning_space(paths[0], paths[1]);
    write_file(paths[2] / "meaning.bin", std::as_bytes(std::span(space.get(), 1)));
  } else if (command == "meaning-stages" && paths.size() == 2) {
    model_tool::study_meaning_stages(paths[0], paths[1]);
  } else {
    return false;
  }
  return true;
}

}  // namespace

int main(int count, char** arguments) try {
  // As in the daemon: else glibc returns each picture's buffers to the system, and faults them in
  // again.
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
  if (count > 2 &&
      run(arguments[1], std::vector<std::filesystem::path>(arguments + 2, arguments + count))) {
    return 0;
  }
  std::fputs(kUsage, stderr);
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "akin-model: %s\n", error.what());
  return 2;
}
