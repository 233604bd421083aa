import assert from 'node:assert/strict';
import {request} from './http.ts';
import {runMuster} from './process.ts';

/** Runs `muster admin add`, and returns the token. */
export async function addModerator(t, master, name) {
  const {code, stdout, stderr} = await runMuster(t, ['admin', 'add', name, '--config', master.config]);
  assert.equal(code, 0, stderr);
  return stdout.trim();
}

/** Returns `ask('POST bans', body, options)`, which sends a request to the moderators' API with `token`. */
export function adminClient(url, token) {
  return (line, body, {headers, ...options} = {}) => {
    const [method, path] = line.split(' ');
    return request(`${url}/admin/api/${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: {...(token && {Authorization: `Bearer ${token}`}), ...headers},
      ...options,
    });
  };
}
