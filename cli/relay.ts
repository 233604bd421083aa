import {setTimeout as sleep} from 'node:timers/promises';
import {MusterError} from '../common/errors.ts';
import {transportOf} from '../protocol/query-protocols.ts';
import {harmless, quote} from '../protocol/text.ts';
import {Announcer} from '../sdk/announcer/announcer.ts';
import type {AnnouncerOptions} from '../sdk/announcer/options.ts';
import {ServerStatus} from '../sdk/status.ts';
import {printJson} from './print-json.ts';
import {readTarget} from './query-target.ts';
import {type Reading, readerOf} from './reading.ts';
import {factsOf, readStated} from './relay-facts.ts';
import {checkSameAddress} from './relay-target.ts';
import {stopRequested} from './stop-requested.ts';

/** A game often answers nothing while it loads a map. */
const MISSES_UNTIL_DOWN = 3;

interface RelayOptions extends Pick<AnnouncerOptions, 'masters' | 'address'> {
  query: string;
  gamedig?: string;
  encoding?: string;
  intervalMs: number;
  /** Heartbeat fields that win over the server's own. */
  stated: Record<string, unknown>;
  json?: boolean;
}

/** `muster announce --query`: lists a server for as long as it answers. */
export async function relay(options: RelayOptions): Promise<void> {
  const {query, gamedig, encoding, intervalMs, masters, address, json} = options;
  const target = readTarget(query);
  const {facts: stated, apiKey, secret} = readStated(options.stated);
  const say = (event: string, message: string): void => {
    if (json) printJson({event, message}, {oneLine: true});
    else if (event === 'up' || event === 'join_code') console.log(message);
    else console.error(`muster: ${message}`);
  };
  const announcing: AnnouncerOptions = {
    masters,
    address,
    apiKey,
    secret,
    updateGapMs: Math.min(5000, intervalMs),
    onJoinCode: (code) => say('join_code', `Join code: ${code}`),
    onWarning: ({code, master, message}) => say(code, `${master}: ${message}`),
  };

  let announcer: Announcer | undefined;
  const stopping = new AbortController();
  const {signal} = stopping;
  void stopRequested().then(() => {
    stopping.abort();
    // gamedig cannot be interrupted, and the server must leave the list without waiting for it.
    return takeOffList();
  });
  const protocol = transportOf(stated.QueryProtocol ?? 'none') === 'none' ? undefined : stated.QueryProtocol;
  const timeoutMs = Math.min(2000, Math.max(500, intervalMs));
  const read = await readerOf(target, {protocol, gamedig, encoding, timeoutMs, signal});
  const status = new ServerStatus();
  const saidWarnings = new Set<string>();
  let previous: Reading | undefined;
  // A server that has never answered is more likely at another port than loading, so its first miss is reported.
  let misses = MISSES_UNTIL_DOWN - 1;

  function warnOnce(event: string, message: string): void {
    if (!saidWarnings.has(message)) say(event, harmless(message));
    saidWarnings.add(message);
  }

  function relayReading(reading: Reading): void {
    const doubt = checkSameAddress(reading.ip, stated);
    if (doubt) warnOnce('other_machine', doubt);
    for (const warning of reading.warnings ?? []) warnOnce('incomplete', warning);
    // If part of an answer was lost, the facts in that part stay as the previous answer gave them.
    const info = {...(reading.warnings?.length ? previous?.info : {}), ...reading.info};
    previous = reading;
    const facts = factsOf({...reading, info}, target.port, stated);
    if (!announcer) say('up', `Relaying ${query} over ${reading.protocol}: ${quote(facts.Name ?? '')}`);
    announcer ??= new Announcer(status, announcing);
    if (facts.Map === status.heartbeatFields.Map) status.update(facts);
    else announcer.mapLoaded(facts);
  }

  async function takeOffList(): Promise<void> {
    await announcer?.shutdown();
    announcer = undefined;
  }

  async function ask(): Promise<Reading | undefined> {
    try {
      const reading = await read();
      misses = 0;
      return reading;
    } catch (error) {
      if (!(error instanceof MusterError) || error.code === 'invalid_option') throw error;
      if (!signal.aborted && ++misses === MISSES_UNTIL_DOWN) {
        say('down', `${harmless(error.message)} It is not listed until it answers.`);
        await takeOffList();
      }
      return undefined;
    }
  }

  try {
    while (!signal.aborted) {
      const reading = await ask();
      if (reading && !signal.aborted) relayReading(reading);
      await sleep(intervalMs, undefined, {signal}).catch(() => {});
    }
  } finally {
    await takeOffList();
  }
}
