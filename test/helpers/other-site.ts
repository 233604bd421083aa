import {once} from 'node:events';
import {createServer} from 'node:http';

/** Another site that holds `body`, with a strict policy of its own and styles that would wreck an embedded list. */
export async function serveOtherSite(t, masterUrl, body, scriptAttributes = 'async') {
  const policy = `default-src 'self'; style-src 'nonce-own'; script-src ${masterUrl}/; connect-src ${masterUrl}/`;
  const site = createServer((_request, response) => {
    response.writeHead(200, {'Content-Type': 'text/html', 'Content-Security-Policy': policy});
    response.end(`<!doctype html><title>Fans</title>
      <style nonce="own">
        * {color: rgb(255, 0, 255) !important; font: italic 40px serif; letter-spacing: 9px; --text: red}
        a, .row {display: none}
      </style>
      <p class="card">Ours</p>${body}<script src="${masterUrl}/embed.js" ${scriptAttributes}></script>`);
  });
  await once(site.listen(0, '127.0.0.2'), 'listening');
  t.teardown(() => site.close().closeAllConnections());
  return `http://127.0.0.2:${site.address().port}`;
}
