#include "client/cli/output/page.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <strings.h>
#include <sys/stat.h>

#include "client/cli/files.hpp"
#include "client/lib/system_failure.hpp"
#include "client/text/arguments.hpp"
#include "client/text/embedded.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr std::string_view kDoctype = "<!doctype html>";

constexpr std::string_view kHead = R"({0}
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{1}</title>
<style>
{3}</style>
<header><h1>{1}</h1><p>{2}</p></header>
<main>
)";

bool is_page(const Path& path) {
  const Path extension = path.extension();
  if (strcasecmp(extension.c_str(), ".html") == 0 || strcasecmp(extension.c_str(), ".htm") == 0) {
    return true;
  }
  std::string start(kDoctype.size(), '\0');
  return read(open_input(path.native()).get(), start.data(), start.size()) == 0 ||
         start == kDoctype;
}

}  // namespace

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return escaped;
}

void check_page_target(const std::string& target) {
  if (target != "-" && std::filesystem::is_regular_file(path_from(target)) &&
      !is_page(path_from(target))) {
    throw Error(
        ErrorCode::kBadRequest,
        target + " exists and is not a web page; --html takes the name of the page to write");
  }
}

Page::Page(const std::string& target, std::string_view title, std::string_view subtitle)
    : target_(target),
      file_(target == "-" ? dup(STDOUT_FILENO)
                          : open(path_from(target).c_str(),
                                 O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
  struct stat facts {};
  if (!file_ || fstat(file_.get(), &facts) != 0) {
    throw system_failure("write " + target);
  }
  // A file that was there already has kept its mode. FAT has none to change.
  if (S_ISREG(facts.st_mode) && target != "-") {
    fchmod(file_.get(), S_IRUSR | S_IWUSR);
  }

  write(fmt::format(kHead, kDoctype, escape_markup(title), escape_markup(subtitle),
                    embedded("page.css")));
}

void Page::write(std::string_view markup) {
  write_all(file_, markup, target_);
}

void Page::finish() {
  write("</main>\n</html>\n");
}

}  // namespace akin::cli
