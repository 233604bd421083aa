import {once} from 'node:events';
import {request as httpRequest} from 'node:http';
import {buffer} from 'node:stream/consumers';

/** Sends one request exactly as given, from the loopback address `from`. The reply is not decompressed. */
export async function request(url, {method, headers, body, from, agent = false} = {}) {
  const outgoing = httpRequest(url, {
    method: method ?? (body === undefined ? 'GET' : 'POST'),
    headers,
    agent,
    localAddress: from,
  });
  // A server that refuses a body early may close the connection while we still write.
  outgoing.on('error', () => {}).end(body);
  const [response] = await once(outgoing, 'response');
  const bytes = await buffer(response);
  return {
    status: response.statusCode,
    headers: response.headers,
    bytes,
    get json() {
      return JSON.parse(bytes);
    },
  };
}
