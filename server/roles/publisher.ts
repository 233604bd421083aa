import {Counter, Histogram} from 'prom-client';
import {MusterError} from '../../common/errors.ts';
import {Directory} from '../../publisher/directory.ts';
import {Pacer} from '../../publisher/pacer.ts';
import {Publisher} from '../../publisher/publisher.ts';
import {failureLog} from '../log.ts';
import {Games} from '../model/games.ts';
import type {Settings} from '../settings/definitions.ts';
import {DirectoryLock} from './directory-lock.ts';
import {pageFiles} from './page-files.ts';
import {keepPresence} from './presence.ts';
import type {RoleContext} from './role.ts';

/** Clients take a list for stale after a minute or so, whatever the timeout is. */
const MAX_REFRESH_MS = 30_000;

/** Repairs the files after a power cut. That cannot wait for the database, which may need a repair of its own. */
export function recoverFiles({publisher}: Settings): void {
  const lock = new DirectoryLock(publisher.directory);
  lock.take();
  try {
    new Directory(publisher.directory).prepare();
  } finally {
    lock.release();
  }
}

export async function startPublisher(context: RoleContext): Promise<undefined> {
  const {settings, log, registry, metrics, repeat, onStop} = context;
  const lock = new DirectoryLock(settings.publisher.directory);
  lock.take();
  onStop(() => lock.release());
  const directory = new Directory(settings.publisher.directory);
  const lagSeconds = new Histogram({
    name: 'muster_publish_lag_seconds',
    help: 'For each list.json written: how long its oldest change had waited in the publisher.',
    buckets: [0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30],
    registers: [metrics],
  });
  new Counter({
    name: 'muster_published_bytes_total',
    help: "Bytes written to the publisher's directory.",
    registers: [metrics],
    collect() {
      this.reset();
      this.inc(directory.bytesWritten);
    },
  });

  const publisher = new Publisher({
    feed: registry.listFeed(),
    directory,
    fixedFiles: pageFiles(settings),
    games: new Games(settings),
  });
  const pacer = new Pacer(publisher, {
    refreshMs: Math.min(MAX_REFRESH_MS, (settings.server.serverTimeoutSeconds * 1000) / 2),
    onPublish: (seconds) => lagSeconds.observe(seconds),
  });
  await pacer.turn();
  const logShortage = failureLog(log, 'details');
  const publishing = repeat('publishing', () => {
    if (publisher.isShortOfSpace) {
      const message = `${directory.path} is nearly full, so some servers' details are not published; free some space`;
      logShortage(new MusterError('directory_full', message));
    }
    if (!lock.isHeld) {
      publisher.noteFailure(new MusterError('directory_gone', `${directory.path} was emptied`));
      lock.take();
    }
    return pacer.turn();
  });
  await keepPresence(context, 'publisher', async (report) => {
    if (!publishing.isFailing) await report();
  });
}
