import {fileURLToPath} from 'node:url';
import test from 'ava';
import {build} from 'esbuild';
import {openTab, startChromium} from '../../helpers/chromium.ts';
import {entry, listFile, scriptedMaster} from '../../helpers/scripted-master.ts';

test('a browser sees changes although a CDN tells it to keep the list for hours', async (t) => {
  const [site, cdn] = [await scriptedMaster(t), await scriptedMaster(t)];
  site.answer = (response) => response.writeHead(200, {'Content-Type': 'text/html'}).end();
  const methods = new Set();
  let name = 'before';
  cdn.answer = (response, {method}) => {
    methods.add(method);
    response.writeHead(200, {'Cache-Control': 'public, max-age=14400', 'Access-Control-Allow-Origin': '*'});
    response.end(JSON.stringify(listFile([entry(name)])));
  };
  const entryPoints = [fileURLToPath(new URL('../../../sdk/list/index.ts', import.meta.url))];
  const {outputFiles} = await build({entryPoints, bundle: true, globalName: 'sdk', write: false});
  const tab = await openTab(t, await startChromium(t));
  await tab.goto(site.url);
  await tab.addScriptTag({content: outputFiles[0].text});
  const listedName = () =>
    tab.evaluate(
      async (masters) => (await new window.sdk.ListClient({masters}).refresh()).servers[0].Name,
      cdn.url,
    );

  t.is(await listedName(), 'before');
  name = 'after';
  t.is(await listedName(), 'after');
  t.deepEqual([...methods], ['GET'], 'no request needs a preflight');
});
