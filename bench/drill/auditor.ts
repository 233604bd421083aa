import {hash} from 'node:crypto';

export const HARMS = {
  lost: 'Acknowledged posts lost',
  badRead: 'Failed or broken list reads',
  wrongList: 'Lists that differ from the truth',
  dropped: 'Live servers dropped or marked offline',
  lingering: 'Crashed servers that stayed',
};

const COMPARED_FIELDS = [
  'ID',
  'IP',
  'Port',
  'SQPPort',
  'Name',
  'Players',
  'Custom',
  'SQPStatus',
  'DetailsRevision',
];

/** Compares what the database and the published lists say with what the game servers really did. */
export class Auditor {
  /** For each kind of harm, a description of each case, keyed by the server or list that it affected. */
  harms = Object.fromEntries(Object.keys(HARMS).map((kind) => [kind, new Map()]));
  /** For each source of lists, how many were compared with the database's rows at the same revision. */
  compared = new Map();
  epochs = new Set();
  #fleet;
  #versions = new Map();
  /** For each endpoint, the first revision at which it was seen in the database. */
  #listedAt = new Map();
  #shutDown = new Set();
  #crashed = new Set();

  constructor(fleet) {
    this.#fleet = fleet;
  }

  note(kind, subject, detail) {
    if (this.harms[kind].has(subject)) return;
    this.harms[kind].set(subject, detail);
    if (this.harms[kind].size <= 10) console.error(`  ${HARMS[kind]}: ${subject}: ${detail}`);
  }

  noteEnd({endpoint}, hasCrashed) {
    (hasCrashed ? this.#crashed : this.#shutDown).add(endpoint);
  }

  get crashed() {
    return [...this.#crashed];
  }

  /** Call this just before reading the database, then pass what was read to the function that it returns. */
  beginAudit() {
    const owed = [...this.#fleet.live.values()].map((server) => [server.endpoint, server.acknowledgedChange]);
    const shutDown = [...this.#shutDown];
    return (list) => {
      const entries = byEndpoint(list);
      for (const [endpoint, change] of owed) {
        if (!this.#fleet.live.has(endpoint)) continue;
        const stored = entries.get(endpoint)?.Custom?.change ?? 0;
        const wasDropped = stored === 0 && this.#listedAt.has(endpoint);
        if (stored < change && !wasDropped)
          this.note('lost', `${endpoint} #${change}`, `#${stored} is stored`);
        if (stored > 0 && !this.#listedAt.has(endpoint)) this.#listedAt.set(endpoint, list.Revision);
      }
      for (const endpoint of shutDown) {
        if (entries.has(endpoint)) this.note('lost', `${endpoint} shutdown`, 'it is listed');
      }
      this.judge('database', list);
    };
  }

  /** Any list, from whichever source and however old, has to be what the database held at its revision. */
  judge(source, list) {
    const entries = byEndpoint(list);
    const where = `${source} at revision ${list.Revision}`;
    for (const endpoint of this.#fleet.live.keys()) {
      const entry = entries.get(endpoint);
      if (entry?.SQPStatus === 'offline') this.note('dropped', endpoint, `offline in ${where}`);
      if (!entry && list.Revision >= this.#listedAt.get(endpoint))
        this.note('dropped', endpoint, `not in ${where}`);
    }

    this.epochs.add(list.Epoch);
    const key = `${list.Epoch} ${list.Revision}`;
    const digests = this.#versions.get(key) ?? new Map();
    const digest = digestOf(list);
    for (const [other, otherDigest] of digests) {
      if (digest !== otherDigest) this.note('wrongList', key, `${where} differs from ${other}`);
      if (digests.has(source) || ![source, other].includes('database')) continue;
      const reader = source === 'database' ? other : source;
      this.compared.set(reader, (this.compared.get(reader) ?? 0) + 1);
    }
    this.#versions.set(key, digests.set(source, digest));
  }
}

export function byEndpoint({Servers}) {
  return new Map(Servers.map((entry) => [`${entry.IP}:${entry.Port}`, entry]));
}

function digestOf({Servers}) {
  const lines = Servers.map((entry) => JSON.stringify(COMPARED_FIELDS.map((name) => entry[name])));
  return hash('sha1', lines.sort().join());
}
