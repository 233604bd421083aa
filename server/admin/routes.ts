import Router, {type RouterContext} from '@koa/router';
import type {Logger} from 'pino';
import {RateLimiter} from '../../common/rate-limiter.ts';
import type {AdminBan, AdminKey, AuditEntry, SuspectGroup} from '../../protocol/admin.ts';
import {parseJsonBody} from '../../protocol/heartbeat.ts';
import {formatTime} from '../../protocol/list.ts';
import {Refusal} from '../../protocol/reply.ts';
import {quote} from '../../protocol/text.ts';
import type {Access} from '../access/access.ts';
import {normalizeTarget, TARGET_FORMS} from '../access/ban-targets.ts';
import {isInForce} from '../access/bans.ts';
import {readKeyUses} from '../access/key-uses.ts';
import {fingerprintOf} from '../access/whitelist.ts';
import {readBody} from '../api/request.ts';
import {type Server, shownFields} from '../model/server.ts';
import {readMovedFields} from '../registry/moved-fields.ts';
import type {Registry} from '../registry/registry.ts';
import {type Actor, audited, readAudit} from './audit.ts';
import {liftBan, NO_SUCH_BAN, readRequestedBan, storeBan} from './ban-changes.ts';
import {foundBy, hitBy, selectionOf} from './servers.ts';
import {findSuspects} from './suspects.ts';

const SERVERS_PER_SUSPECT_GROUP = 20;

export interface AdminParts {
  access: Access;
  registry: Registry;
  log: Logger;
}

/** The routes below `/admin/api`. The gate has put the moderator into `context.state` before any of them runs. */
export function adminRoutes({access, registry, log}: AdminParts): Router<Actor> {
  const router = new Router<Actor>({prefix: '/admin/api', sensitive: true, strict: true});
  const session = registry.moderationSession;
  // With this limit, a stolen token needs more than a day to push older entries out of the audit log.
  const changes = new RateLimiter({perSecond: 1, burst: 200});

  async function allServers(): Promise<Server[]> {
    const [servers, whole] = await Promise.all([registry.servers('1'), readMovedFields(session)]);
    return servers.filter(({lifetime}) => lifetime !== 'stopped').map(whole);
  }

  /** Runs something that the audit log records, and puts it in force on this API before the reply. */
  async function act({moderator = ''}: Actor, change: () => Promise<AuditEntry>): Promise<AuditEntry> {
    const waitMs = changes.take(moderator);
    if (waitMs > 0) throw new Refusal('rate_limited', 'This token acts too often.', Math.ceil(waitMs / 1000));
    const entry = await change();
    log.info({audit: entry}, 'a moderator acted');
    await access.reload();
    return entry;
  }

  router.post('/sign-in', async (context) => {
    await act(context.state, () => audited(session, context.state, () => ({action: 'sign_in'})));
    context.body = {moderator: context.state.moderator};
  });

  router.get('/servers', async (context) => {
    const [search, target, limit] = [
      textIn(context, 'search'),
      targetIn(context),
      numberIn(context, 'limit'),
    ];
    let servers = await allServers();
    if (target) servers = hitBy(target, servers);
    if (search) servers = foundBy(search, servers);
    context.body = selectionOf(servers, access.whitelist, limit);
  });

  router.get('/suspects', async (context) => {
    const suspects: SuspectGroup[] = findSuspects(await allServers(), Date.now()).map((group) => ({
      ...group,
      ...selectionOf(group.servers, access.whitelist, SERVERS_PER_SUSPECT_GROUP),
    }));
    context.body = {suspects};
  });

  router.get('/bans', async (context) => {
    await access.reload();
    context.body = {bans: access.bans.all.filter((ban) => isInForce(ban)) satisfies AdminBan[]};
  });

  router.post('/bans', async (context) => {
    const ban = readRequestedBan(parseJsonBody(await readBody(context.req)));
    const {id, moderator, at} = await act(context.state, async () => {
      const names = hitBy(ban.target, await allServers()).map((server) => shownFields(server).Name);
      return storeBan(session, context.state, ban, names);
    });
    context.status = 201;
    context.body = {id, ...ban, moderator, addedAt: at} satisfies AdminBan;
  });

  router.delete('/bans/:id', async (context) => {
    const id = wholeNumber(context.params.id ?? '');
    if (id === undefined) throw NO_SUCH_BAN;
    await act(context.state, () => liftBan(session, context.state, id));
    context.status = 204;
  });

  router.get('/keys', async (context) => {
    const uses = await readKeyUses(session);
    const keys = [...access.whitelist.labels].map(([keyHash, label]): AdminKey => {
      const usedMs = uses.get(keyHash);
      return {fingerprint: fingerprintOf(keyHash), label, lastUsed: usedMs ? formatTime(usedMs) : undefined};
    });
    context.body = {keys};
  });

  router.get('/audit', async (context) => {
    context.body = {entries: await readAudit(session, numberIn(context, 'before'))};
  });
  return router;
}

function textIn({query}: RouterContext<Actor>, name: string): string | undefined {
  const value = query[name];
  if (Array.isArray(value)) throw new Refusal('invalid_field', `?${name} is given twice.`);
  return value?.trim();
}

function targetIn(context: RouterContext<Actor>): string | undefined {
  const written = textIn(context, 'target');
  if (written === undefined) return undefined;
  const target = normalizeTarget(written);
  if (target === undefined) throw new Refusal('invalid_field', `${quote(written)} is not ${TARGET_FORMS}.`);
  return target;
}

function numberIn(context: RouterContext<Actor>, name: string): number | undefined {
  const written = textIn(context, name);
  if (!written) return undefined;
  const number = wholeNumber(written);
  if (number === undefined) throw new Refusal('invalid_field', `?${name} must be a whole number.`);
  return number;
}

function wholeNumber(text: string): number | undefined {
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}
