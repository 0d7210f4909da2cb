#include "client/catalog/schema.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

namespace akin::catalog {
namespace {

// PLAIN keeps what is scanned within its row and aligned, so that it is compared where it lies.
// MAXVALUE keeps a host's id, shifted by kFeedIdBits, within a bigint.
constexpr const char* kTables = R"(
CREATE SCHEMA akin;

CREATE TABLE akin.catalog (
  version integer NOT NULL,
  partitions integer NOT NULL,
  is_partition boolean NOT NULL DEFAULT false);

CREATE TABLE akin.hosts (
  id integer GENERATED ALWAYS AS IDENTITY (MAXVALUE 8000000) PRIMARY KEY,
  name text NOT NULL UNIQUE,
  owner text NOT NULL,
  space text NOT NULL DEFAULT '',
  cursor text NOT NULL DEFAULT '',
  is_current boolean NOT NULL DEFAULT false,
  pending bigint NOT NULL DEFAULT 0,
  synced timestamptz NOT NULL DEFAULT now());

CREATE TABLE akin.files (
  id bigint NOT NULL,
  look_code bit(256) NOT NULL,
  meaning_code bit(768),
  host integer NOT NULL,
  width integer NOT NULL,
  height integer NOT NULL,
  date timestamp NOT NULL,
  size bigint NOT NULL,
  modified bigint NOT NULL,
  content uuid NOT NULL,
  color_code bit(32) NOT NULL,
  texture_code bit(32) NOT NULL,
  shape_code bit(32) NOT NULL,
  hash_code bit(64) NOT NULL,
  camera text,
  path text NOT NULL,
  exact_path bytea
) PARTITION BY HASH (content);
ALTER TABLE akin.files ALTER look_code SET STORAGE PLAIN, ALTER meaning_code SET STORAGE PLAIN;

CREATE TABLE akin.signatures (
  id bigint NOT NULL,
  content uuid NOT NULL,
  look halfvec(256) NOT NULL,
  meaning halfvec(768),
  keypoints bigint[] NOT NULL,
  extractor text NOT NULL,
  record_data bytea NOT NULL,
  record_info bytea NOT NULL,
  record_meaning bytea NOT NULL
) PARTITION BY HASH (content);
ALTER TABLE akin.signatures
  ALTER look SET STORAGE PLAIN, ALTER meaning SET STORAGE PLAIN, ALTER keypoints SET STORAGE PLAIN,
  ALTER record_data SET STORAGE EXTERNAL, ALTER record_info SET STORAGE EXTERNAL,
  ALTER record_meaning SET STORAGE EXTERNAL;
)";

// keypoints_0 is an index of signatures.keypoints. GIN would be one too, but its time grows with
// the square of the keys that one query asks for. The triggers run on the server that has the rows.
constexpr const char* kOwnPartition = R"(
CREATE TABLE akin.files_0 PARTITION OF akin.files (PRIMARY KEY (id))
  FOR VALUES WITH (MODULUS 1, REMAINDER 0);
CREATE INDEX ON akin.files_0 (content);
CREATE INDEX ON akin.files_0 (camera) WHERE camera IS NOT NULL;
CREATE INDEX ON akin.files_0 (host) WHERE meaning_code IS NULL;

CREATE TABLE akin.signatures_0 PARTITION OF akin.signatures (PRIMARY KEY (id))
  FOR VALUES WITH (MODULUS 1, REMAINDER 0) WITH (toast_tuple_target = 2700);

CREATE TABLE akin.keypoints_0 (key bigint NOT NULL, id bigint NOT NULL, PRIMARY KEY (key, id));

CREATE FUNCTION akin.add_keypoints() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO akin.keypoints_0 SELECT unnest(NEW.keypoints), NEW.id;
  RETURN NULL;
END $$;
CREATE TRIGGER add_keypoints AFTER INSERT ON akin.signatures_0
  FOR EACH ROW EXECUTE FUNCTION akin.add_keypoints();

CREATE FUNCTION akin.drop_signature() RETURNS trigger LANGUAGE plpgsql
SET enable_seqscan = off AS $$
DECLARE
  keys bigint[];
BEGIN
  DELETE FROM akin.signatures_0 WHERE id = OLD.id RETURNING keypoints INTO keys;
  DELETE FROM akin.keypoints_0 WHERE key = ANY (keys) AND id = OLD.id;
  RETURN NULL;
END $$;
CREATE TRIGGER drop_signature AFTER DELETE ON akin.files_0
  FOR EACH ROW EXECUTE FUNCTION akin.drop_signature();
)";

// A further server has a catalogue of its own, whose one partition this takes over.
constexpr const char* kForeignPartition = R"(
CREATE FOREIGN TABLE akin.files_{number} PARTITION OF akin.files
  FOR VALUES WITH (MODULUS {count}, REMAINDER {number})
  SERVER {server} OPTIONS (table_name 'files_0', batch_size '250', {options});
CREATE FOREIGN TABLE akin.signatures_{number} PARTITION OF akin.signatures
  FOR VALUES WITH (MODULUS {count}, REMAINDER {number})
  SERVER {server} OPTIONS (table_name 'signatures_0', batch_size '250', {options});
CREATE FOREIGN TABLE akin.keypoints_{number} (key bigint NOT NULL, id bigint NOT NULL)
  SERVER {server} OPTIONS (table_name 'keypoints_0', {options});
CREATE FOREIGN TABLE akin.catalog_{number} (version integer, partitions integer, is_partition boolean)
  SERVER {server} OPTIONS (table_name 'catalog');
CREATE FOREIGN TABLE akin.hosts_{number} (id integer)
  SERVER {server} OPTIONS (table_name 'hosts');
)";

// Nothing analyses a foreign table. Without the server's own estimate, the planner would take it
// for tiny, and fetch all of it to sort it here.
constexpr const char* kForeignOptions =
    "use_remote_estimate 'true', async_capable 'true', fetch_size '10000'";

[[noreturn]] void refuse_database(const std::string& reason) {
  throw Error(ErrorCode::kFailed, reason);
}

bool holds(Database& database, const std::string& condition, const Parameters& parameters = {}) {
  return database.run("SELECT " + condition + " AS so", parameters).front().integer("so") != 0;
}

bool has_catalog(Database& database) {
  return holds(database, "to_regclass('akin.catalog') IS NOT NULL");
}

void prepare_extension(Database& database) {
  if (!holds(database, "current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')")) {
    refuse_database("a catalogue needs a database in UTF8, which any file's name fits");
  }
  if (!holds(database, "EXISTS (SELECT FROM pg_available_extensions WHERE name = 'vector')")) {
    refuse_database("the server lacks pgvector; install that extension there, in 0.7 or later");
  }
  database.run_script("CREATE EXTENSION IF NOT EXISTS vector");
  if (!holds(database, "to_regtype('halfvec') IS NOT NULL")) {
    refuse_database("a catalogue needs pgvector 0.7 or later, in a schema on the search path");
  }
}

void add_foreign_partition(Database& database, const std::string& server, std::size_t number,
                           std::size_t count) {
  if (!holds(database,
             "EXISTS (SELECT FROM pg_foreign_server, unnest(srvoptions) AS option"
             " WHERE srvname::text = $1::text AND option ~ '^extensions=.*\\mvector\\M')",
             {text(server)})) {
    refuse_database(fmt::format(
        "the database has no foreign server {} with the option extensions 'vector'", server));
  }
  database.run_script(fmt::format(
      fmt::runtime(kForeignPartition), fmt::arg("number", number), fmt::arg("count", count),
      fmt::arg("server", database.quoted_name(server)), fmt::arg("options", kForeignOptions)));

  bool is_free = false;
  try {
    is_free = !holds(database, fmt::format("EXISTS (SELECT FROM akin.hosts_{0})", number)) &&
              database.run(fmt::format("UPDATE akin.catalog_{} SET is_partition = true WHERE"
                                       " version = {} AND partitions = 1 AND NOT is_partition",
                                       number, kSchemaVersion))
                      .changed() == 1;
  } catch (const Error& error) {
    refuse_database(fmt::format("cannot use {}, where 'akin-catalog init' must have run first: {}",
                                server, error.what()));
  }
  if (!is_free) {
    refuse_database(fmt::format(
        "the catalogue on {} is in use or of another version; give it a new one", server));
  }
  database.run_script(fmt::format("DROP FOREIGN TABLE akin.catalog_{0}, akin.hosts_{0}", number));
}

bool has_servers(Database& database, const std::vector<std::string>& servers) {
  return holds(database,
               "(SELECT array_agg(srvname::text) @> $1::text[] AND"
               " array_agg(srvname::text) <@ $1::text[] FROM pg_inherits"
               " JOIN pg_foreign_table ON ftrelid = inhrelid"
               " JOIN pg_foreign_server ON pg_foreign_server.oid = ftserver"
               " WHERE inhparent = 'akin.files'::regclass)",
               {texts(servers)});
}

}  // namespace

bool create_catalog(Database& database, const std::vector<std::string>& servers) {
  Transaction transaction(database, Transaction::Kind::kWriting);
  // Every machine may run this at once. Two servers that are one would wait for each other.
  database.run_script(
      "SET LOCAL statement_timeout = '30s'; SELECT "
      "pg_advisory_xact_lock(hashtext('akin.catalog'))");
  if (has_catalog(database)) {
    const Partitions checked(database);
    if (!servers.empty() && !has_servers(database, servers)) {
      refuse_database(
          "the catalogue is there, and not on these servers; make a new one, and sync into that");
    }
    return false;
  }

  prepare_extension(database);
  database.run_script(kTables);
  if (servers.empty()) {
    database.run_script(kOwnPartition);
  }
  for (std::size_t number = 0; number < servers.size(); ++number) {
    add_foreign_partition(database, servers[number], number, servers.size());
  }
  database.run("INSERT INTO akin.catalog VALUES ($1::integer, $2::integer)",
               {integer(kSchemaVersion), integer(std::max<int>(servers.size(), 1))});
  transaction.commit();
  return true;
}

Partitions::Partitions(Database& database) {
  if (!has_catalog(database)) {
    refuse_database(
        fmt::format("{} has no catalogue; 'akin-catalog init' makes one", database.description()));
  }
  const Result catalog = database.run("SELECT * FROM akin.catalog");
  if (const auto version = catalog.empty() ? 0 : catalog.front().integer("version");
      version != kSchemaVersion) {
    refuse_database(fmt::format("the catalogue is of version {}, and this akin-catalog knows {}",
                                version, kSchemaVersion));
  }
  if (catalog.front().integer("is_partition") != 0) {
    refuse_database(fmt::format("{} holds a part of another database's catalogue; name that one",
                                database.description()));
  }
  count_ = catalog.front().integer("partitions");
}

std::string Partitions::each(const std::string& query) const {
  std::string all;
  for (int number = 0; number < count_; ++number) {
    all += fmt::format("{}({})", number == 0 ? "" : " UNION ALL ",
                       boost::replace_all_copy(query, "_#", fmt::format("_{}", number)));
  }
  // The OFFSET hides an outer ORDER BY, for which the servers would be asked one after another.
  return count_ == 1 ? all : all + " OFFSET 0";
}

}  // namespace akin::catalog
