import type {IncomingMessage, RequestOptions} from 'node:http';

/** One request, with no redirect followed. Unlike `fetch` it can choose the IP family and the source address. */
export function httpRequest(url: string, options: RequestOptions, body?: string): Promise<IncomingMessage> {
  // An `import` of node:http also loads all of `fetch`, which doubles the time that a command takes to start.
  const {request} = url.startsWith('https:')
    ? process.getBuiltinModule('node:https')
    : process.getBuiltinModule('node:http');
  return new Promise((resolve, reject) => request(url, options, resolve).on('error', reject).end(body));
}
