const isNode = (globalThis as {navigator?: {userAgent?: string}}).navigator?.userAgent?.startsWith('Node.js');

/**
 * A header for all our requests, since CDNs challenge or block those without one. A browser sends its own,
 * and setting another there would cost a CORS preflight.
 */
export const USER_AGENT_HEADER: Record<string, string> = isNode ? {'User-Agent': 'Muster'} : {};
