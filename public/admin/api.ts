// The token is kept for this tab only, and travels only in a header, which no other site can make a browser send.
import {isObject} from '../../common/is-object.ts';

const TOKEN_KEY = 'muster token';
const NAME_KEY = 'muster moderator';
const TIMEOUT_MS = 15_000;
const events = new EventTarget();

export function signedInAs(): string | null {
  return sessionStorage.getItem(NAME_KEY);
}

export async function signIn(token: string): Promise<void> {
  const {moderator} = await ask<{moderator: string}>('sign-in', {method: 'POST', token});
  sessionStorage.setItem(TOKEN_KEY, token);
  sessionStorage.setItem(NAME_KEY, moderator);
  events.dispatchEvent(new Event('change'));
}

export function signOut(): void {
  sessionStorage.removeItem(TOKEN_KEY);
  sessionStorage.removeItem(NAME_KEY);
  events.dispatchEvent(new Event('change'));
}

/** Returns the function that stops listening. */
export function onSignInChange(listener: () => void): () => void {
  events.addEventListener('change', listener);
  return () => events.removeEventListener('change', listener);
}

interface Request {
  method?: string;
  body?: object;
  token?: string | null;
}

/** Asks the moderators' API. A failure is an error whose message can be shown. */
export async function ask<Reply>(
  path: string,
  {method, body, token = sessionStorage.getItem(TOKEN_KEY)}: Request = {},
): Promise<Reply> {
  const response = await fetch(`api/${path}`, {
    method,
    headers: {Authorization: `Bearer ${encodeURIComponent(token ?? '')}`},
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((cause: unknown) => {
    throw new Error('The master does not answer.', {cause});
  });
  const reply: unknown = await response.json().catch(() => undefined);
  if (response.ok) return reply as Reply;
  if (response.status === 401) {
    signOut();
    throw new Error("This is no moderator's token.");
  }
  throw new Error(isObject(reply) ? String(reply.message) : `The master answered ${response.status}.`);
}

/** The path that lists servers, at most `limit` of them. */
export function serversPath(filter: {search: string} | {target: string}, limit: number): string {
  return `servers?${new URLSearchParams({...filter, limit: String(limit)})}`;
}
