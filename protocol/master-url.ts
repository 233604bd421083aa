const MAX_URL_LENGTH = 200;

/**
 * The canonical form of a master's base URL: http or https, with no trailing slash. The URL of its list or of
 * its heartbeat endpoint names the same master. Gives nothing for a URL with a user name, query or fragment.
 */
export function normalizeMasterUrl(text: string): string | undefined {
  if (!/^\s*https?:\/\//i.test(text) || !URL.canParse(text)) return undefined;
  const {origin, pathname, username, password, search, hash} = new URL(text);
  if (username || password || search || hash || pathname.length > MAX_URL_LENGTH) return undefined;
  const url = origin + pathname.replace(/\/*(\/(list|list\.json|heartbeat)\/*)?$/, '');
  return url.length <= MAX_URL_LENGTH ? url : undefined;
}
