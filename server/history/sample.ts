// The rules of one sample: whom it counts for and against, and who keeps a slot. They do no I/O.
import {neighbourhoodOf} from '../../protocol/ip.ts';
import type {CheckStatus} from '../../protocol/list.ts';
import {type Family, familyOf, findCutOff} from '../checker/cut-off.ts';
import type {Departure} from '../model/departure.ts';
import {senderOf} from '../model/endpoint.ts';
import {DAY_MS, type Reading, SAMPLE_MS, type SlotUse} from './readings.ts';

export const REMEMBER_DEPARTED_MS = 7 * DAY_MS;
/** Servers that timed out together and are still away after this long are taken to be down after all. */
const LONGEST_CUT_OFF_MS = DAY_MS;

export interface Slot extends SlotUse {
  id: string;
  /** When its present period on the list began, or 0 while it is away. */
  arrivedMs: number;
  /** The length of its earlier periods on the list together. */
  listedMs: number;
}

export interface Observation {
  endpoint: string;
  status: CheckStatus;
  players: number;
  /** Whether it would time out if no heartbeat reached the master. */
  needsHeartbeats: boolean;
}

export type Gone = Pick<Departure, 'id' | 'endpoint' | 'goneMs' | 'reason'>;

/** The list and the stored history at one moment. The maps are by ID. */
export interface Survey {
  startMs: number;
  listed: Map<string, Observation>;
  departures: Map<string, Gone>;
  slots: Slot[];
  /** The IP families that some checker can reach. */
  checked: Family[];
}

interface Sample {
  /** By slot. A server that the master could not see has none. */
  readings: Map<number, Reading>;
  changedSlots: Slot[];
  /** The IDs that lose their slot. */
  forgotten: string[];
}

export function takeSample(survey: Survey, spareSlots: number): Sample {
  const {startMs, listed, departures} = survey;
  const cutOffSinceMs = findCutOffTimes(survey);
  const isChecked = (endpoint: string): boolean => survey.checked.includes(placeOf(endpoint).family);
  const isExcused = ({endpoint, reason, goneMs}: Gone): boolean =>
    reason === 'timed_out' && goneMs >= (cutOffSinceMs.get(placeOf(endpoint).family) ?? Infinity);

  const kept = keptSlots(survey, spareSlots);
  const keptIds = new Set(kept.map(({id}) => id));
  const added = newSlots(survey, kept, keptIds);
  const sample: Sample = {
    readings: new Map(),
    changedSlots: [...added],
    forgotten: survey.slots.map(({id}) => id).filter((id) => !keptIds.has(id)),
  };
  for (const slot of [...kept, ...added]) {
    const observation = listed.get(slot.id);
    const departure = departures.get(slot.id);
    if (observation) {
      if (slot.arrivedMs === 0) sample.changedSlots.push({...slot, arrivedMs: startMs});
      if (observation.status === 'pending' || !isChecked(observation.endpoint)) continue;
      const online = Number(observation.status === 'online');
      sample.readings.set(slot.slot, {watched: 1, online, peakPlayers: online * observation.players});
    } else if (departure && !isExcused(departure)) {
      if (slot.arrivedMs !== 0)
        sample.changedSlots.push({...slot, arrivedMs: 0, listedMs: timeListed(slot, departure)});
      if (isChecked(departure.endpoint))
        sample.readings.set(slot.slot, {watched: 1, online: 0, peakPlayers: 0});
    }
  }
  return sample;
}

/** Every listed server keeps its slot. Of the departed, those do that were listed longest, which rotating IDs are not. */
function keptSlots({startMs, listed, departures, slots}: Survey, spareSlots: number): Slot[] {
  const departed = slots.flatMap((slot) => {
    const departure = listed.has(slot.id) ? undefined : departures.get(slot.id);
    if (!departure || startMs - departure.goneMs >= REMEMBER_DEPARTED_MS) return [];
    return {slot, listedMs: timeListed(slot, departure)};
  });
  // Slots that exist cost nothing more, so no history is lost when very many servers leave together.
  const room = Math.max(spareSlots, slots.length - listed.size);
  const longest = departed.toSorted((one, other) => other.listedMs - one.listedMs).slice(0, room);
  return [...slots.filter(({id}) => listed.has(id)), ...longest.map(({slot}) => slot)];
}

/** Newcomers get the lowest free slots, so that there are never more blocks than the most servers at once need. */
function newSlots({startMs, listed}: Survey, kept: Slot[], keptIds: Set<string>): Slot[] {
  const taken = new Set(kept.map(({slot}) => slot));
  const newcomers = [...listed.keys()].filter((id) => !keptIds.has(id));
  let next = 0;
  return newcomers.map((id) => {
    while (taken.has(next)) next++;
    return {id, slot: next++, sinceMs: startMs, arrivedMs: startMs, listedMs: 0};
  });
}

function timeListed({arrivedMs, listedMs}: Slot, {goneMs}: Gone): number {
  return listedMs + (arrivedMs === 0 ? 0 : Math.max(0, goneMs - arrivedMs));
}

/**
 * Since when heartbeats of each IP family seem not to reach the master, as when its proxy or its uplink is down. The
 * sign is that most networks timed out together. Their periods on the list are then left open, so later samples find the same.
 */
function findCutOffTimes({startMs, listed, departures, slots}: Survey): Map<Family, number> {
  const silent = slots.flatMap(({id, arrivedMs}) => {
    const gone = arrivedMs === 0 || listed.has(id) ? undefined : departures.get(id);
    if (gone?.reason !== 'timed_out' || startMs - gone.goneMs >= LONGEST_CUT_OFF_MS) return [];
    return {...placeOf(gone.endpoint), isSilent: true, goneMs: gone.goneMs};
  });
  const heard = [...listed.values()]
    .filter(({needsHeartbeats}) => needsHeartbeats)
    .map(({endpoint}) => ({...placeOf(endpoint), isSilent: false}));
  return new Map(
    findCutOff([...silent, ...heard]).map((family) => {
      const times = silent.filter((one) => one.family === family).map(({goneMs}) => goneMs);
      // The first servers may have timed out just before the last sample, when they were still too few.
      return [family, times.reduce((one, other) => Math.min(one, other)) - SAMPLE_MS];
    }),
  );
}

function placeOf(endpoint: string): {family: Family; neighbourhood: string} {
  const sender = senderOf(endpoint) ?? '';
  return {family: familyOf(sender), neighbourhood: neighbourhoodOf(sender)};
}
