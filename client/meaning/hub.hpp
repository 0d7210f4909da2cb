#pragma once

#include <optional>
#include <string>

#include "akin/protocol.hpp"
#include "client/meaning/published.hpp"

/// Where a Hugging Face hub and its cache keep a file, by the variables that its own clients read.
namespace akin::setup {

/// Throws Error if HF_HUB_OFFLINE forbids asking for it.
std::string url_of(const PublishedModel& model, const PublishedFile& file);

/// The model's page, for showing.
std::string page_of(const PublishedModel& model);

/// `url` without any name and password.
std::string without_credentials(std::string url);

/// The model's folder in the cache, which need not exist. Nothing for a user without a home.
std::optional<Path> cache_of(const PublishedModel& model);

/// A readable file of the right size in that folder. Its bytes are not checked.
std::optional<Path> find_cached(const PublishedModel& model, const PublishedFile& file);

/// Nothing if it is unset or empty.
std::optional<std::string> variable(const char* name);

}  // namespace akin::setup
