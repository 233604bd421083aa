import type {IncomingMessage, RequestOptions} from 'node:http';
import {USER_AGENT_HEADER} from '../common/user-agent.ts';

/** One request, with no redirect followed. Unlike `fetch` it can choose the IP family and the source address. */
export function httpRequest(url: string, options: RequestOptions, body?: string): Promise<IncomingMessage> {
  // An `import` of node:http also loads all of `fetch`, which doubles the time that a command takes to start.
  const {request} = url.startsWith('https:')
    ? process.getBuiltinModule('node:https')
    : process.getBuiltinModule('node:http');
  const headers = {...USER_AGENT_HEADER, ...options.headers};
  return new Promise((resolve, reject) =>
    request(url, {...options, headers}, resolve)
      .on('error', reject)
      .end(body),
  );
}
