#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "akin/client.hpp"

/// Results go to standard output; progress, notices and errors to standard error.
namespace akin::cli {

/// Buffered. Both throw Error if the output cannot be written.
void print(std::string_view text);
void flush_output();

void print_to_stderr(std::string_view text);

/// One line, "akin: MESSAGE", made printable.
void notify(std::string_view message);

/// Says that these folders are not watched, and that indexing was behind, if so.
void notify_borrowed(const std::vector<Path>& folders);
void notify_pending(std::uint64_t count);

/// Names the watched folders that are offline, if any: why a search of all may have found nothing.
void notify_offline(Client& client);

bool output_is_terminal();

/// Printable, and on a terminal a hyperlink.
std::string shown_path(const Path& path);

/// Draws a bar where standard error is a terminal. Whatever is printed next erases it.
void show_progress(const Progress& progress);
void erase_progress();

/// Makes a request, with a progress bar while it runs.
template <typename R>
typename R::Result call(Client& client, const R& request, const OnItem<R>& on_item = {}) {
  auto result = client.call(request, show_progress, on_item);
  erase_progress();
  return result;
}

template <typename R>
typename R::Result call(const R& request, const OnItem<R>& on_item = {}) {
  Client client;
  return call(client, request, on_item);
}

}  // namespace akin::cli
