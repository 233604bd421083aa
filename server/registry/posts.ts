import type {CheckStatus} from '../../protocol/list.ts';
import {Capacity, type Cap, type Caps, type Newcomer} from './capacity.ts';
import type {Edit} from './edit.ts';
import type {Lifetime, ServerRow} from './rows.ts';

/** An admitted heartbeat, or a copy from the primary's list. */
export interface StatusPost
  extends Newcomer,
    Pick<ServerRow, 'id' | 'listing' | 'detailsRevision' | 'target'> {
  lifetime: Exclude<Lifetime, 'stopped'>;
  /** A copy leaves them out when the row already has this `detailsRevision`. */
  details: string | undefined;
}

/** A server's own `shutdown`, or the news that the primary no longer lists it. */
export interface RemovalPost {
  endpoint: string;
  removal: 'shutdown' | 'unlisted';
}

export type Post = StatusPost | RemovalPost;

export type Outcome = {kind: 'listed'; status: CheckStatus} | {kind: 'removed'} | {kind: 'refused'; cap: Cap};

export interface PostRules extends Caps {
  /** True on a second-tier master. */
  holdsCopies: boolean;
}

/** Applies posts in order, to an edit that has loaded their rows. */
export async function applyPosts(edit: Edit, posts: Post[], rules: PostRules): Promise<Outcome[]> {
  const newcomers = posts.filter(
    (post): post is StatusPost => !('removal' in post) && !edit.get(post.endpoint),
  );
  const capacity = new Capacity(edit, rules, newcomers);
  const outcomes: Outcome[] = [];
  for (const post of posts) {
    const current = edit.get(post.endpoint);
    if ('removal' in post) {
      if (current) applyRemoval(edit, current, post, rules);
      outcomes.push({kind: 'removed'});
      continue;
    }
    const cap = current ? undefined : await capacity.makeRoom(post);
    outcomes.push(cap ? {kind: 'refused', cap} : {kind: 'listed', status: applyStatus(edit, current, post)});
  }
  return outcomes;
}

function applyRemoval(edit: Edit, row: ServerRow, {removal}: RemovalPost, rules: PostRules): void {
  const {nowMs} = edit.state;
  if (removal === 'unlisted' && row.lifetime !== 'copy') edit.put({...row, markedByPrimary: 0});
  else if (removal === 'unlisted' || !rules.holdsCopies) edit.remove(row.endpoint);
  else edit.put({...row, lifetime: 'stopped', seenMs: nowMs, hiddenMs: nowMs});
}

function applyStatus(edit: Edit, current: ServerRow | undefined, post: StatusPost): CheckStatus {
  const isCopy = post.lifetime === 'copy';
  const knownMark = current?.id === post.id ? current.markedByPrimary : 0;
  if (
    isCopy &&
    current &&
    current.lifetime !== 'copy' &&
    (current.hiddenMs === 0 || current.lifetime === 'stopped')
  ) {
    // A direct post wins, but only the primary has seen the server's key.
    edit.put({...current, markedByPrimary: current.id === post.id ? post.markedByPrimary : 0});
    return current.status;
  }

  const checked = current?.target === post.target && current.lifetime !== 'stopped' ? current : undefined;
  const hasDetails = post.details !== undefined || post.detailsRevision === current?.detailsRevision;
  const row: ServerRow = {
    endpoint: post.endpoint,
    id: post.id,
    site: post.site,
    network: post.network,
    listing: post.listing,
    detailsRevision: hasDetails ? post.detailsRevision : 0,
    keyHash: post.keyHash,
    markedByPrimary: isCopy ? post.markedByPrimary : knownMark,
    lifetime: post.lifetime,
    seenMs: edit.state.nowMs,
    hiddenMs: 0,
    target: post.target,
    targetStep: checked?.targetStep ?? edit.step,
    status: checked?.status ?? 'pending',
    liveCounts: checked?.liveCounts ?? '',
  };
  edit.put(row, post.details);
  return row.status;
}
