import {cpSync, mkdirSync, renameSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {gzipSync} from 'node:zlib';
import {prepareMaster} from './master.ts';
import {listFile} from './scripted-master.ts';

/** The page behind the real nginx site, with no publisher: `publish(name, json)` takes its place. */
export async function startPublishedSite(t) {
  const master = await prepareMaster(t);
  mkdirSync(join(master.directory, 'changes'), {recursive: true});
  cpSync(new URL('../../dist/public', import.meta.url), master.directory, {recursive: true});
  await master.startNginx();

  function publish(name, json) {
    const temporary = join(master.directory, 'next');
    writeFileSync(temporary, gzipSync(JSON.stringify(json), {level: 1}));
    renameSync(temporary, join(master.directory, `${name}.gz`));
  }
  publish('site.json', {Title: 'Servers', JoinUrl: ''});
  publish('history.json', {Day: [], Week: []});
  let revision = 0;
  const list = (servers, header) =>
    publish('list.json', listFile(servers, {Revision: ++revision, ...header}));
  return {url: master.url, publish, list};
}
