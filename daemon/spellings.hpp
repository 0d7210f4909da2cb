#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// The ways in which people write one path.
namespace akind {

/// With accents as one character (NFC), as keyboards give them. What is no UTF-8 stays as it is.
std::string composed(std::string text);

/// An absolute path with each of its names as written, composed, and decomposed as on a Mac.
std::vector<std::string> unicode_forms(std::string_view path);

/// "*.{cr2,nef}" gives "*.cr2" and "*.nef". Text without such a list gives itself.
std::vector<std::string> expand_braces(const std::string& text);

/// Replaces a leading ~, ~user, $VARIABLE or file://. One that is unknown stays.
std::string expand_start(const std::string& text);

/// Unlike weakly_canonical(), this also follows a link to a drive that is not mounted.
std::string follow_links(const std::filesystem::path& path);

}  // namespace akind
