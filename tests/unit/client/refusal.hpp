#pragma once

#include "akin/protocol.hpp"
#include "tests/unit/catch.hpp"

/// The Error that a function must throw.
template <typename Function>
akin::Error refusal_of(Function function) {
  try {
    function();
  } catch (const akin::Error& error) {
    return error;
  }
  throw std::logic_error("nothing was refused");
}

inline bool mentions(const akin::Error& error, std::string_view words) {
  UNSCOPED_INFO(error.what());
  return std::string_view(error.what()).find(words) != std::string_view::npos;
}
