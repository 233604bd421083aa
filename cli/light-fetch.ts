import {pipeline, type Readable} from 'node:stream';
import {createGunzip} from 'node:zlib';
import {MusterError} from '../common/errors.ts';
import {httpRequest} from '../sdk/http-request.ts';
import type {Fetch} from '../sdk/list/download.ts';

const MAX_REDIRECTS = 5;

/** For the list client in a command: Node's own `fetch` takes longer to load than all the rest. */
export const lightFetch: Fetch = async (firstUrl, {signal}) => {
  let url = firstUrl;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await httpRequest(url, {signal, headers: {'Accept-Encoding': 'gzip'}});
    const {statusCode: status = 0, headers} = response;
    if (status >= 300 && status < 400 && headers.location) {
      response.destroy();
      url = new URL(headers.location, url).href;
      continue;
    }
    // A failure reaches the reader through the last stream.
    const body: Readable =
      headers['content-encoding'] === 'gzip' ? pipeline(response, createGunzip(), () => {}) : response;
    const chunks = body[Symbol.asyncIterator]();
    return {
      status,
      url,
      headers: {get: (name) => headers[name.toLowerCase()]?.toString() ?? null},
      body: {getReader: () => ({read: () => chunks.next()})},
    };
  }
  throw new MusterError('bad_reply', 'too many redirects');
};
