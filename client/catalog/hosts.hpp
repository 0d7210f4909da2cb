#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/catalog/schema.hpp"

/// The machines that fill a catalogue. Each has its own rows, and writes no other's.
namespace akin::catalog {

struct Host {
  std::int32_t id = 0;
  std::string name;
  /// As this_index() was on that machine.
  std::string owner;
  /// These as in the last ChangesSummary that was stored.
  std::string space;
  std::string cursor;
  bool is_current = false;
  std::uint64_t pending = 0;
  /// How long ago that was.
  std::uint64_t seconds_ago = 0;

  /// Of its first row. The others follow within kFeedIdBits.
  std::uint64_t first_id() const { return static_cast<std::uint64_t>(id) << kFeedIdBits; }
};

/// Tells two indexes apart that go by one host name: those of two users, or of two machines that
/// were never named.
std::string this_index();

Error unknown_host(const std::string& name);

/// By name.
std::vector<Host> list_hosts(Database& database);

/// Holds it until the transaction ends.
std::optional<Host> lock_host(Database& database, const std::string& name);

/// Gives this index the name, unless it is taken. Says whether it did.
bool add_host(Database& database, const std::string& name);

/// Gives how many there were.
std::uint64_t delete_rows_of(Database& database, const Host& host);

/// Deletes the host with its rows, and gives how many those were. Throws Error if there is none.
std::uint64_t forget_host(Database& database, const std::string& name);

}  // namespace akin::catalog
