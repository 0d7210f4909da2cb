#include "client/cli/output/page.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <strings.h>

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

Page::Page(const std::string& target) : target_(target) {
  const Path path = path_from(target);
  std::error_code ignored;
  const std::filesystem::file_status old = status(path, ignored);

  if (target == "-" || target == "/dev/stdout") {
    stream_ = FileDescriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  } else if (is_regular_file(old) && !is_page(path)) {
    throw Error(
        ErrorCode::kBadRequest,
        target + " exists and is not a web page; --html takes the name of the page to write");
  } else if (is_stream(target) || (exists(old) && !is_regular_file(old))) {
    stream_ = FileDescriptor(open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC));
  } else {
    atomic_file_.emplace(path);
  }

  if (!atomic_file_ && !stream_) {
    throw system_failure("write " + target);
  }
}

void Page::begin(std::string_view title, std::string_view subtitle) {
  write(fmt::format(kHead, kDoctype, escape_markup(title), escape_markup(subtitle),
                    embedded("page.css")));
}

void Page::write(std::string_view markup) {
  write_all(atomic_file_ ? atomic_file_->file() : stream_, markup, target_);
}

void Page::finish() {
  write("</main>\n</html>\n");
  if (atomic_file_) {
    atomic_file_->commit();
  }
}

}  // namespace akin::cli
