// How an entry that is over its address's budget keeps its bulky fields in its details.
type Members = Record<string, unknown>;

export const BULKY_FIELDS = ['Description', 'Tags', 'Custom'] as const;

/** Goes before a member of the server's own `Details` that has the name of a moved field. */
const PREFIX = 'Details.';

/** The published details of a server: the moved fields under their own names, and then its `Details`. */
export function joinDetails(moved: Members, own: Members = {}): Members {
  const names = Object.keys(moved);
  const kept = Object.entries(own).map(([key, value]): [string, unknown] => [
    isNamedLike(names, key) ? PREFIX + key : key,
    value,
  ]);
  return {...moved, ...Object.fromEntries(kept)};
}

/** Undoes `joinDetails`. `inDetails` is the entry's `InDetails`. */
export function splitDetails(
  published: Members,
  inDetails: readonly string[] = [],
): {moved: Members; own: Members} {
  const names: string[] = BULKY_FIELDS.filter((name) => inDetails.includes(name));
  const own = Object.entries(published)
    .filter(([key]) => !names.includes(key))
    .map(([key, value]): [string, unknown] => [
      isNamedLike(names, key) ? key.slice(PREFIX.length) : key,
      value,
    ]);
  return {
    moved: Object.fromEntries(names.map((name) => [name, published[name]])),
    own: Object.fromEntries(own),
  };
}

/** Takes the bulky fields that have a value out of `fields`. */
export function takeBulkyFields<Fields extends Members>(fields: Fields): {moved: Members; rest: Fields} {
  const rest = {...fields};
  const moved: Members = {};
  for (const name of BULKY_FIELDS) {
    if (rest[name] !== undefined) moved[name] = rest[name];
    delete rest[name];
  }
  return {moved, rest};
}

/** A key that already starts with the prefix gets another, so that no two members end up with one name. */
function isNamedLike(names: string[], key: string): boolean {
  return names.includes(key.replace(/^(Details[.])+/, ''));
}
