#pragma once

#include "akin/client.hpp"
#include "client/lib/launch.hpp"

namespace akin::cli {

/// Draws a bar where standard error is a terminal. Whatever is printed next erases it.
void show_progress(const Progress& progress);
void show_byte_progress(const Progress& progress);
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
