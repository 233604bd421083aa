// The ways in which a post that is over budget is made smaller, so that its server can stay listed.
import {STATUS_FIELDS} from '../../protocol/fields.ts';
import {mendField} from '../../protocol/mend.ts';
import {joinDetails, takeBulkyFields} from '../../protocol/moved-fields.ts';
import {listedBytesOf} from './entry-size.ts';
import {revisionOf} from './revision.ts';
import type {Listing, StatusPost} from './server.ts';

/** Players only read these, so a server can be found and joined without their whole or latest text. */
const DISPLAY_TEXTS = ['Name', 'Version', 'Map', 'Mode', 'Region'] as const;
const MAX_CHARACTER_BYTES = 4;

export function withBulkInDetails(post: StatusPost): StatusPost {
  const {moved, rest} = takeBulkyFields(post.server.listing);
  const InDetails = Object.keys(moved);
  if (InDetails.length === 0) return post;
  const own = JSON.parse(post.details ?? '{}') as Record<string, unknown>;
  const details = JSON.stringify(joinDetails(moved, own));
  const server = {
    ...post.server,
    detailsRevision: revisionOf(details),
    movedRevision: revisionOf(JSON.stringify(moved)),
  };
  return withListing({...post, server, details}, {...rest, InDetails});
}

/** Cuts each text that takes more bytes than its field allows characters. */
export function withShortTexts(post: StatusPost): StatusPost {
  const listing = {...post.server.listing};
  for (const name of DISPLAY_TEXTS) {
    const schema = STATUS_FIELDS[name];
    if (Buffer.byteLength(listing[name] ?? '') <= schema.maxLength) continue;
    const maxLength = schema.maxLength / MAX_CHARACTER_BYTES;
    listing[name] = `${String(mendField(name, {...schema, maxLength: maxLength - 1}, listing[name]))}…`;
  }
  return withListing(post, listing);
}

export function withTextsOf(listed: Listing, post: StatusPost): StatusPost {
  const texts = Object.fromEntries(DISPLAY_TEXTS.map((name) => [name, listed[name]]));
  return withListing(post, {...post.server.listing, ...texts});
}

function withListing(post: StatusPost, listing: Listing): StatusPost {
  return {
    ...post,
    server: {...post.server, listing, listedBytes: listedBytesOf(listing, post.server.nameClaim)},
  };
}
