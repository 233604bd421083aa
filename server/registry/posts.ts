import {
  afterPost,
  afterSharingQueryPort,
  afterShutdown,
  afterUnprovenShutdown,
  namedPost,
  reservedForMs,
} from '../model/lifecycle.ts';
import {
  isForeign,
  isOfficial,
  type Post,
  type Server,
  type ShutdownPost,
  type StatusPost,
  targetOf,
} from '../model/server.ts';
import type {Budgets, Fit, Shortfall} from './budgets.ts';
import type {Cap, Capacity} from './capacity.ts';
import type {Edit} from './edit.ts';
import {JoinCodes} from './join-codes.ts';

export type Outcome =
  | {kind: 'listed'; server: Server; shortfall?: Shortfall | undefined}
  | {kind: 'removed'}
  | {kind: 'refused'; cap: Cap}
  /** Its game has `keyRequired`. */
  | {kind: 'keyless'}
  /** A web page tried to change a server of another game. */
  | {kind: 'foreign'}
  | Exclude<Fit, {kind: 'fits'}>
  /** The server belongs to another Secret, for `waitMs` more unless that posts again. Infinity if it is tracked. */
  | {kind: 'reserved'; waitMs: number};

export function endpointOfPost(post: Post): string {
  return ('shutdown' in post ? post.shutdown : post.server).endpoint;
}

/** Applies posts in order, to an edit that has loaded their servers. */
export async function applyPosts(
  edit: Edit,
  posts: Post[],
  capacity: Capacity,
  budgets: Budgets,
): Promise<Outcome[]> {
  const statuses = posts.filter((post) => 'server' in post);
  const newcomers = new Set(statuses.filter(({server}) => !edit.get(server.endpoint)));
  capacity.expect([...newcomers]);
  await budgets.expect(statuses.map((post) => withName(edit, post)));
  const joinCodes = new JoinCodes(edit);
  const outcomes: Outcome[] = [];
  for (const post of posts) {
    const current = edit.get(endpointOfPost(post));
    if (current && isForeign(current, post.onlyGames)) outcomes.push({kind: 'foreign'});
    else if ('shutdown' in post) outcomes.push(applyShutdown(edit, post));
    else outcomes.push(await applyStatus(edit, post, capacity, budgets, joinCodes));
  }
  budgets.save();
  const claims = statuses.filter(
    (post) => newcomers.has(post) || ['event', 'ended'].includes(post.server.lifetime),
  );
  await settleQueryPorts(edit, claims);
  return outcomes;
}

function applyShutdown(edit: Edit, {shutdown: {endpoint, id}}: ShutdownPost): Outcome {
  const server = edit.get(endpoint);
  const waitMs = server ? reservedForMs(server, id, edit.now) : 0;
  if (waitMs > 0) {
    if (id === undefined && waitMs < Infinity) edit.apply(endpoint, afterUnprovenShutdown);
    return {kind: 'reserved', waitMs};
  }
  edit.apply(endpoint, afterShutdown);
  edit.explain(endpoint, 'shutdown');
  return {kind: 'removed'};
}

async function applyStatus(
  edit: Edit,
  whole: StatusPost,
  capacity: Capacity,
  budgets: Budgets,
  joinCodes: JoinCodes,
): Promise<Outcome> {
  const {endpoint, id, lifetime} = whole.server;
  const current = edit.get(endpoint);
  // The primary has already decided whose a copy is, and the operator's word goes before any Secret or cap.
  const isTracked = lifetime === 'tracked';
  const waitMs = current && lifetime !== 'copy' && !isTracked ? reservedForMs(current, id, edit.now) : 0;
  if (waitMs > 0) return {kind: 'reserved', waitMs};
  if (whole.lacksKey && !isOfficial(afterPost(current, whole.server, edit.now))) return {kind: 'keyless'};
  const fit = await budgets.fit(withName(edit, whole));
  if (fit.kind !== 'fits') return fit;
  const {post, shortfall} = fit;
  const cap = isTracked ? undefined : await capacity.makeRoom(post, current);
  if (cap) return {kind: 'refused', cap};
  budgets.charge(fit);
  const server = afterPost(current, post.server, edit.now, post.assumedStatus);
  if (server.listing.Unlisted) server.joinCode ??= await joinCodes.of(id, current);
  // A copy may count on details that another post has replaced since.
  if (post.details === undefined && server.detailsRevision !== current?.detailsRevision)
    server.detailsRevision = undefined;
  edit.set(
    endpoint,
    server,
    server.detailsRevision === post.server.detailsRevision ? post.details : undefined,
  );
  return {kind: 'listed', server, shortfall};
}

function withName(edit: Edit, post: StatusPost): StatusPost {
  const server = namedPost(edit.get(post.server.endpoint), post.server, post.nameFinding);
  return server === post.server ? post : {...post, server};
}

/** Decides, for posts that name the same query port as another server, which of the two the answers keep listed. */
async function settleQueryPorts(edit: Edit, posts: StatusPost[]): Promise<void> {
  const posters = posts.flatMap(({server}) => (targetOf(server) && edit.get(server.endpoint)) ?? []);
  if (posters.length === 0) return;
  const stored = await edit.load(
    'site IN (?) AND queryPort IN (?) AND keptByAnswersMs > 0 AND endpoint NOT IN (?)',
    posters.map(({site}) => site),
    posters.flatMap(({listing}) => listing.SQPPort ?? []),
    posters.map(({endpoint}) => endpoint),
  );
  const addressOf = ({listing}: Server): string => `${listing.IP} ${listing.SQPPort}`;
  const byTarget = Map.groupBy(
    stored.flatMap((endpoint) => edit.get(endpoint) ?? []),
    addressOf,
  );
  for (const poster of posters) {
    for (const other of byTarget.get(addressOf(poster)) ?? []) {
      edit.apply(other.endpoint, (server) => afterSharingQueryPort(server, poster));
      edit.apply(poster.endpoint, (server) => afterSharingQueryPort(server, other));
    }
  }
}
