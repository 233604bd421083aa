-- Muster's tables, version 2. Muster creates them at start; to do that yourself: mysql NAME < schema.sql
-- The embedded store runs this same file, since SQLite reads MySQL's own options as comments.
-- Times are Unix milliseconds by the database's clock. JSON is kept as text.

-- One row for each address, port and room. Every column has a default, so that an upsert can name only those that change.
CREATE TABLE IF NOT EXISTS muster_servers (
  endpoint VARCHAR(64) NOT NULL PRIMARY KEY,
  id VARCHAR(16) NOT NULL DEFAULT '',
  -- The units that the caps count: both are the IPv4 address, or else the IPv6 /48 and /64.
  site VARCHAR(24) NOT NULL DEFAULT '',
  network VARCHAR(24) NOT NULL DEFAULT '',
  -- The posted fields, as JSON.
  listing MEDIUMTEXT /*! CHARACTER SET utf8mb4 COLLATE utf8mb4_bin */ NOT NULL DEFAULT (''),
  -- 0 if the server has no Details.
  detailsRevision BIGINT NOT NULL DEFAULT 0,
  -- A hash of the whitelisted key that the server posted, or empty.
  keyHash VARCHAR(22) NOT NULL DEFAULT '',
  -- On a second-tier master: 1 if the primary lists the server as official.
  markedByPrimary SMALLINT NOT NULL DEFAULT 0,
  -- Which rule keeps the server on the list: see server/model/lifecycle.ts.
  lifetime VARCHAR(16) NOT NULL DEFAULT '',
  -- When the server left the list while its row stayed; 0 while it is listed.
  hiddenMs BIGINT NOT NULL DEFAULT 0,
  -- Since when the list has shown the same number of players, or 0 if it shows none.
  playersSinceMs BIGINT NOT NULL DEFAULT 0,
  -- What the checker asks, and the step of the feed in which that last changed.
  queryProtocol VARCHAR(32) NOT NULL DEFAULT '',
  queryPort INT NOT NULL DEFAULT 0,
  targetStep BIGINT NOT NULL DEFAULT 0,
  -- The checker's verdict, and what the last answer said, as JSON or empty.
  status VARCHAR(7) NOT NULL DEFAULT '',
  liveFields MEDIUMTEXT /*! CHARACTER SET utf8mb4 COLLATE utf8mb4_bin */ NOT NULL DEFAULT (''),
  -- 1 if the id comes from a Secret.
  hasSecret SMALLINT NOT NULL DEFAULT 0,
  -- For how long after its last post the server stays because it is not offline.
  keptByAnswersMs BIGINT NOT NULL DEFAULT 0,
  -- For a copy, the Epoch of the last list of the primary's that held it.
  primaryEpoch VARCHAR(64) NOT NULL DEFAULT '',
  -- Empty unless the server is Unlisted.
  joinCode VARCHAR(8) NOT NULL DEFAULT '',
  -- The Hostname that the server asked for and how it was verified, as JSON or empty.
  nameClaim VARCHAR(512) NOT NULL DEFAULT '',
  -- 1 if liveFields holds the server's name, map and the like, and not only its counts.
  describedByAnswers SMALLINT NOT NULL DEFAULT 0,
  -- The most that the listing takes in list.json, and a hash of the fields that were moved to its details, or 0.
  listedBytes INT NOT NULL DEFAULT 0,
  movedRevision BIGINT NOT NULL DEFAULT 0,
  -- The name of its game's section, or empty.
  game VARCHAR(32) NOT NULL DEFAULT '',
  -- These are plain indexes, written in the one syntax that MySQL and SQLite share.
  UNIQUE (id, endpoint),
  UNIQUE (joinCode, endpoint),
  UNIQUE (game, endpoint),
  UNIQUE (site, network, endpoint)
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;

-- When each server last posted. Most heartbeats change nothing else, and MySQL's binary log records whole rows,
-- so this is a table of its own.
CREATE TABLE IF NOT EXISTS muster_last_posts (
  endpoint VARCHAR(64) NOT NULL PRIMARY KEY,
  postedMs BIGINT NOT NULL
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;

CREATE TABLE IF NOT EXISTS muster_details (
  endpoint VARCHAR(64) NOT NULL PRIMARY KEY,
  body MEDIUMTEXT /*! CHARACTER SET utf8mb4 COLLATE utf8mb4_bin */ NOT NULL
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;

-- The sites and networks that have changed the list lately, and when each will have earned those changes.
CREATE TABLE IF NOT EXISTS muster_change_budgets (
  address VARCHAR(24) NOT NULL PRIMARY KEY,
  paidUpMs BIGINT NOT NULL
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;

-- The last minutes of changes: one row, or step, for each transaction that changed something.
CREATE TABLE IF NOT EXISTS muster_feed (
  step BIGINT NOT NULL PRIMARY KEY,
  stepMs BIGINT NOT NULL,
  -- Chains the steps, so that a follower notices a database that was restored from a backup.
  previousStepMs BIGINT NOT NULL,
  -- Separated by spaces: the entries for publishers to read again, and the rows for checkers.
  -- An ID may be followed by the only fields that changed, each after a comma, or by ,@ and a game that it left.
  ids MEDIUMTEXT NOT NULL,
  endpoints MEDIUMTEXT NOT NULL
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;

-- Who may use /admin/. Only a SHA-256 hash of each token is kept.
CREATE TABLE IF NOT EXISTS muster_moderators (
  tokenHash VARCHAR(64) NOT NULL PRIMARY KEY,
  name VARCHAR(64) /*! CHARACTER SET utf8mb4 COLLATE utf8mb4_bin */ NOT NULL,
  addedMs BIGINT NOT NULL
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;

-- The moderators' bans. The id is that of the ban's entry in muster_audit.
CREATE TABLE IF NOT EXISTS muster_bans (
  id BIGINT NOT NULL PRIMARY KEY,
  target TEXT /*! CHARACTER SET utf8mb4 COLLATE utf8mb4_bin */ NOT NULL,
  reason TEXT /*! CHARACTER SET utf8mb4 COLLATE utf8mb4_bin */ NOT NULL,
  -- 0 if the ban never ends.
  untilMs BIGINT NOT NULL,
  moderator VARCHAR(64) /*! CHARACTER SET utf8mb4 COLLATE utf8mb4_bin */ NOT NULL,
  addedMs BIGINT NOT NULL
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;

-- The latest things that moderators did.
CREATE TABLE IF NOT EXISTS muster_audit (
  id BIGINT NOT NULL PRIMARY KEY,
  atMs BIGINT NOT NULL,
  -- Who did what, as JSON.
  facts TEXT /*! CHARACTER SET utf8mb4 COLLATE utf8mb4_bin */ NOT NULL
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;

-- When each whitelisted key was last posted, to the minute.
CREATE TABLE IF NOT EXISTS muster_key_uses (
  keyHash VARCHAR(22) NOT NULL PRIMARY KEY,
  usedMs BIGINT NOT NULL
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;

-- When each publisher, checker and second-tier master last reported.
CREATE TABLE IF NOT EXISTS muster_members (
  kind VARCHAR(9) NOT NULL,
  name VARCHAR(200) NOT NULL,
  seenMs BIGINT NOT NULL,
  PRIMARY KEY (kind, name)
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;

-- The totals behind the web page's chart.
CREATE TABLE IF NOT EXISTS muster_samples (
  sampleMs BIGINT NOT NULL,
  -- The name of a game's section, or empty for the root list.
  game VARCHAR(32) NOT NULL DEFAULT '',
  players BIGINT NOT NULL,
  servers BIGINT NOT NULL,
  PRIMARY KEY (sampleMs, game)
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;

-- The last entry of each ID that has left the list, and why it left.
CREATE TABLE IF NOT EXISTS muster_departures (
  id VARCHAR(16) NOT NULL PRIMARY KEY,
  endpoint VARCHAR(64) NOT NULL,
  goneMs BIGINT NOT NULL,
  postedMs BIGINT NOT NULL,
  reason VARCHAR(24) NOT NULL,
  -- 1 if any address of the ID had HideAddress when it left.
  hidesAddress SMALLINT NOT NULL,
  entry TEXT /*! CHARACTER SET utf8mb4 COLLATE utf8mb4_bin */ NOT NULL,
  UNIQUE (endpoint, id),
  UNIQUE (goneMs, id)
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;

-- Each ID's place in the rows of muster_readings, and since when it has had it.
CREATE TABLE IF NOT EXISTS muster_slots (
  id VARCHAR(16) NOT NULL PRIMARY KEY,
  slot INT NOT NULL,
  sinceMs BIGINT NOT NULL,
  -- When its present period on the list began, or 0 while it is away, and the length of its earlier ones.
  arrivedMs BIGINT NOT NULL,
  listedMs BIGINT NOT NULL
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;

-- The players and the uptime of 128 slots in one step of time: see server/history/readings.ts.
CREATE TABLE IF NOT EXISTS muster_readings (
  block INT NOT NULL,
  stepMs INT NOT NULL,
  startMs BIGINT NOT NULL,
  readings VARCHAR(512) NOT NULL,
  PRIMARY KEY (block, stepMs, startMs)
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;

-- One row, which Muster adds. Every change locks it first, so that changes commit in order.
CREATE TABLE IF NOT EXISTS muster_state (
  one SMALLINT NOT NULL PRIMARY KEY,
  schemaVersion SMALLINT NOT NULL,
  epoch VARCHAR(8) NOT NULL,
  -- The list's Revision: it rises with each step that a player would notice.
  revision BIGINT NOT NULL,
  step BIGINT NOT NULL,
  stepMs BIGINT NOT NULL,
  serverCount BIGINT NOT NULL,
  -- The sum of what the servers' listedBytes hold beyond the 2 KiB that each is assured of.
  extraBytes BIGINT NOT NULL DEFAULT 0,
  -- Some API has taken heartbeats without a break from the first of these times to the second.
  hearingSinceMs BIGINT NOT NULL,
  heardMs BIGINT NOT NULL,
  masters TEXT NOT NULL,
  -- Changes with the moderators and their bans, so that each API knows when to read those again.
  moderationStamp VARCHAR(16) NOT NULL DEFAULT '',
  -- The epoch to whose servers an API has applied its keys and bans. A restored backup is not published before that.
  vettedEpoch VARCHAR(8) NOT NULL DEFAULT '',
  -- A random value that goes into the IDs of servers that hide their address, so that no ID gives one away.
  salt VARCHAR(36) NOT NULL DEFAULT ''
) /*! ENGINE=InnoDB DEFAULT CHARSET=ascii COLLATE=ascii_bin */;
