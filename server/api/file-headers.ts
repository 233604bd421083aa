/**
 * The headers of every published file, from nginx and from the API alike. Clients must revalidate, because
 * Cloudflare would stretch a short `max-age` to hours; only a CDN may keep a file, for a second. There is no
 * `Last-Modified`: a list changes many times a second, so comparing dates would miss changes.
 */
export const FILE_HEADERS = {
  'Cache-Control': 'no-cache',
  'CDN-Cache-Control': 'max-age=1',
  Vary: 'Accept-Encoding',
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Expose-Headers': 'Age, Date, ETag',
  'X-Content-Type-Options': 'nosniff',
};

/** Added to the answer to a browser's preflight, which a script's own `If-None-Match` sets off. */
export const PREFLIGHT_HEADERS = {
  'Access-Control-Allow-Headers': 'Cache-Control, If-Modified-Since, If-None-Match',
  'Access-Control-Max-Age': '86400',
};

/** Other masters and game servers can be anywhere, hence the wide `connect-src`. */
export const PAGE_HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; " +
    "connect-src http: https: ws: wss:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
    "require-trusted-types-for 'script'",
};

/** By file name extension. */
export const MEDIA_TYPES: Record<string, string> = {
  json: 'application/json; charset=utf-8',
  html: 'text/html; charset=utf-8',
  js: 'text/javascript; charset=utf-8',
  css: 'text/css; charset=utf-8',
  svg: 'image/svg+xml',
};
