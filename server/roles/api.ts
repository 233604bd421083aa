import {Counter, Gauge} from 'prom-client';
import {CHECK_STATUSES} from '../../protocol/list.ts';
import {AccessFiles} from '../access/access-files.ts';
import {Access} from '../access/access.ts';
import {openCountries} from '../access/countries.ts';
import {enforcer} from '../access/enforcer.ts';
import {keyUseRecorder} from '../access/key-uses.ts';
import {createApp} from '../api/app.ts';
import {Health} from '../api/health.ts';
import {closeHttpServer, createHttpServer} from '../api/http-server.ts';
import {Joining} from '../api/join.ts';
import {Histories} from '../history/histories.ts';
import {RECORD_INTERVAL_MS, Recorder} from '../history/recorder.ts';
import {Admission} from '../intake/admission.ts';
import {Intake} from '../intake/intake.ts';
import {listen} from '../listen.ts';
import {Games} from '../model/games.ts';
import {NameLookups} from '../names/lookups.ts';
import {NameWatch} from '../names/watch.ts';
import {findCheckers} from '../registry/checkers.ts';
import {sweepIntervalMs} from '../registry/expiry.ts';
import type {Repeated} from '../repeat.ts';
import {Mirror} from '../tier/mirror.ts';
import {PrimaryLink} from '../tier/primary-link.ts';
import {Roster} from '../tier/roster.ts';
import type {RoleContext} from './role.ts';

const ENFORCE_INTERVAL_MS = 250;
const KEY_USES_INTERVAL_MS = 1000;

export async function startApi(context: RoleContext): Promise<string> {
  const {settings, log, registry, repeat, onStop} = context;
  const intervalMs = sweepIntervalMs(settings.server.serverTimeoutSeconds * 1000);
  const files = new AccessFiles(settings.home, log);
  await files.watch(settings.server.whitelistReloadMinutes * 60_000);
  onStop(() => files.close());
  const access = await Access.open(files, registry);

  // Masters that share a key also share their salt, so that they give a server the same ID.
  const salt = settings.masters.key ?? (await registry.salt());
  const games = new Games(settings);
  const admission = new Admission(
    settings.server,
    access,
    await openCountries(settings.server.geoipFile),
    salt,
    games,
  );
  const lookups = new NameLookups(settings.server);
  onStop(() => lookups.close());
  const intake = new Intake(admission, registry, lookups);
  const roster = new Roster(settings, registry);
  const health = new Health(registry, files, () => !sweeping.isFailing, log);
  const historySession = registry.newSession();
  onStop(() => historySession.close());
  const app = createApp({
    settings,
    log,
    intake,
    games,
    joining: new Joining(registry),
    histories: new Histories(historySession),
    health,
    roster,
    moderation: {access, registry, log},
    onHeartbeat: measure(context, health),
  });
  const server = createHttpServer(app, settings.server);
  const url = await listen(server, settings.server.port, '[SERVER] port');
  onStop(() => closeHttpServer(server));

  const sweeping: Repeated = repeat('expiry', async () => {
    await registry.sweep();
    registry.hasChecker = Object.values((await findCheckers(registry.members)).able).every(
      (names) => names.length > 0,
    );
    if (settings.masters.primary === null) await roster.update();
    return intervalMs;
  });
  const enforce = enforcer(access, registry, games);
  repeat('keys and bans', () => enforce().then(() => ENFORCE_INTERVAL_MS));
  const recordKeyUses = keyUseRecorder(access, registry.moderationSession);
  repeat('key uses', () => recordKeyUses().then(() => KEY_USES_INTERVAL_MS));
  const names = new NameWatch(lookups, admission, registry, settings.server.serverTimeoutSeconds * 1000);
  repeat('host names', () => names.step());
  const recorder = new Recorder(historySession, settings.server.serverTimeoutSeconds * 1000);
  repeat('history', () => recorder.turn().then(() => RECORD_INTERVAL_MS), RECORD_INTERVAL_MS);
  followPrimary(context, intake, intervalMs);
  if (settings.quake3.listen)
    await (await import('../quake3/start.ts')).startQuake3(context, settings.quake3.listen, intake);
  return url;
}

function followPrimary(
  {settings, registry, repeat, onStop}: RoleContext,
  intake: Intake,
  intervalMs: number,
): void {
  const {primary, key} = settings.masters;
  const {publicUrl, serverTimeoutSeconds} = settings.server;
  if (primary === null || key === null || publicUrl === null) return;
  const link = new PrimaryLink({primary, key, publicUrl}, registry);
  const mirror = new Mirror(primary, serverTimeoutSeconds * 1000, intake, registry);
  const stopping = new AbortController();
  onStop(() => link.leave());
  repeat('announcing', () => link.announce().then(() => intervalMs), intervalMs);
  repeat(
    'copying',
    async () => {
      // With its API down, the primary's nginx may still serve a list in which nobody expires.
      if (!link.isPrimaryUp) return Math.min(intervalMs, 500);
      await mirror.sync(stopping.signal);
      return intervalMs;
    },
    intervalMs,
  );
  onStop(() => stopping.abort());
}

/** Registers the API's metrics, and gives the function that counts a heartbeat. */
function measure({metrics}: RoleContext, health: Health): (outcome: string) => void {
  new Gauge({
    name: 'muster_servers',
    help: 'Listed servers, by status.',
    labelNames: ['status'],
    registers: [metrics],
    async collect() {
      const {servers} = await health.survey();
      this.reset();
      if (servers) for (const status of CHECK_STATUSES) this.set({status}, servers[status]);
    },
  });
  const posts = new Counter({
    name: 'muster_heartbeats_total',
    help: 'Heartbeats, by outcome: success, or the code of the refusal.',
    labelNames: ['outcome'],
    registers: [metrics],
  });
  return (outcome) => posts.inc({outcome});
}
