import {afterPost, afterShutdown} from '../model/lifecycle.ts';
import type {Post, Server, StatusPost} from '../model/server.ts';
import {Capacity, type Cap, type Caps} from './capacity.ts';
import type {Edit} from './edit.ts';

export type Outcome = {kind: 'listed'; server: Server} | {kind: 'removed'} | {kind: 'refused'; cap: Cap};

export function endpointOf(post: Post): string {
  return ('shutdown' in post ? post.shutdown : post.server).endpoint;
}

/** Applies posts in order, to an edit that has loaded their servers. */
export async function applyPosts(edit: Edit, posts: Post[], caps: Caps): Promise<Outcome[]> {
  const newcomers = posts.filter((post) => 'server' in post).filter(({server}) => !edit.get(server.endpoint));
  const capacity = new Capacity(edit, caps, newcomers);
  const outcomes: Outcome[] = [];
  for (const post of posts) {
    if ('shutdown' in post) {
      edit.apply(post.shutdown.endpoint, afterShutdown);
      outcomes.push({kind: 'removed'});
    } else {
      outcomes.push(await applyStatus(edit, post, capacity));
    }
  }
  return outcomes;
}

async function applyStatus(edit: Edit, post: StatusPost, capacity: Capacity): Promise<Outcome> {
  const current = edit.get(post.server.endpoint);
  const cap = current ? undefined : await capacity.makeRoom(post);
  if (cap) return {kind: 'refused', cap};
  const server = afterPost(current, post.server, edit.now);
  // A copy may count on details that another post has replaced since.
  if (post.details === undefined && server.detailsRevision !== current?.detailsRevision)
    delete server.detailsRevision;
  edit.set(
    server.endpoint,
    server,
    server.detailsRevision === post.server.detailsRevision ? post.details : undefined,
  );
  return {kind: 'listed', server};
}
