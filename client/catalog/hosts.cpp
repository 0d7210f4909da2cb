#include "client/catalog/hosts.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <fstream>

#include "akin/places.hpp"

namespace akin::catalog {
namespace {

constexpr const char* kSelectHosts =
    "SELECT id, name, owner, space, cursor, is_current, pending,"
    " greatest(0, extract(epoch FROM now() - synced))::bigint AS seconds_ago FROM akin.hosts";

Host host_in(const ResultRow& row) {
  return {.id = static_cast<std::int32_t>(row.integer("id")),
          .name = row.text("name"),
          .owner = row.text("owner"),
          .space = row.text("space"),
          .cursor = row.text("cursor"),
          .is_current = row.integer("is_current") != 0,
          .pending = static_cast<std::uint64_t>(row.integer("pending")),
          .seconds_ago = static_cast<std::uint64_t>(row.integer("seconds_ago"))};
}

}  // namespace

std::string this_index() {
  // machine-id(5) asks that the id itself be kept off the network.
  std::string machine;
  std::ifstream("/etc/machine-id") >> machine;
  const Path data = std::filesystem::weakly_canonical(Places::from_environment().data / "index");
  const std::string both = fmt::format("akin-catalog {} {}", machine, data.parent_path().native());
  return fmt::format("{:016x}", XXH3_64bits(both.data(), both.size()));
}

Error unknown_host(const std::string& name) {
  return {ErrorCode::kNotFound,
          fmt::format("the catalogue has no host {}; 'akin-catalog status' lists them", name)};
}

std::vector<Host> list_hosts(Database& database) {
  std::vector<Host> hosts;
  for (const ResultRow& row : database.run(std::string(kSelectHosts) + " ORDER BY name")) {
    hosts.push_back(host_in(row));
  }
  return hosts;
}

std::optional<Host> lock_host(Database& database, const std::string& name) {
  const Result found =
      database.run(std::string(kSelectHosts) + " WHERE name = $1::text FOR UPDATE", {text(name)});
  return found.empty() ? std::nullopt : std::optional(host_in(found.front()));
}

bool add_host(Database& database, const std::string& name) {
  // A conflict alone would use up an id each time.
  return database
             .run(
                 "INSERT INTO akin.hosts (name, owner) SELECT $1::text, $2::text WHERE NOT EXISTS"
                 " (SELECT FROM akin.hosts WHERE name = $1::text) ON CONFLICT DO NOTHING",
                 {text(name), text(this_index())})
             .changed() > 0;
}

std::uint64_t delete_rows_of(Database& database, const Host& host) {
  const std::uint64_t end = host.first_id() + (std::uint64_t{1} << kFeedIdBits);
  return database
      .run("DELETE FROM akin.files WHERE id >= $1::bigint AND id < $2::bigint",
           {bigint(host.first_id()), bigint(end)})
      .changed();
}

std::uint64_t forget_host(Database& database, const std::string& name) {
  // Further servers commit first. If only they did, a host that syncs again must start afresh.
  database.run("UPDATE akin.hosts SET cursor = '' WHERE name = $1::text", {text(name)});

  Transaction transaction(database, Transaction::Kind::kWriting);
  const std::optional<Host> host = lock_host(database, name);
  if (!host) {
    throw unknown_host(name);
  }
  const std::uint64_t rows = delete_rows_of(database, *host);
  database.run("DELETE FROM akin.hosts WHERE id = $1::integer", {integer(host->id)});
  transaction.commit();
  return rows;
}

}  // namespace akin::catalog
