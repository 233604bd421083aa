import {ByteReader} from '../bytes.ts';
import {BODY_OFFSET, messageType, REPLY, startMessage} from './messages.ts';
import type {A2sInfo, GoldSrcMod} from './types.ts';

export const THE_SHIP_APP_ID = 2400;

/** The extra data flags, in the order of their fields. */
const EXTRA = {port: 0x80, steamId: 0x10, spectator: 0x40, keywords: 0x20, gameId: 0x01} as const;

export function appIdOf({appId = 0, gameId = 0n}: A2sInfo): number {
  return Number(gameId & 0xff_ffffn) || appId;
}

export function encodeInfo(info: A2sInfo): Buffer {
  const {appId = 0, theShip = {mode: 0, witnesses: 0, durationSeconds: 0}} = info;
  const writer = startMessage(REPLY.info).u8(info.protocol);
  for (const text of [info.name, info.map, info.folder, info.game]) writer.terminatedText(text);
  writer.u16(appId > 0xffff ? 0 : appId);
  for (const count of [info.players, info.maxPlayers, info.bots ?? 0]) writer.u8(count);
  writer.u8(info.serverType.charCodeAt(0)).u8(info.environment.charCodeAt(0));
  writer.u8(Number(info.hasPassword)).u8(Number(info.vac));
  if (appId === THE_SHIP_APP_ID) writer.u8(theShip.mode).u8(theShip.witnesses).u8(theShip.durationSeconds);
  writer.terminatedText(info.version ?? '');

  const extras = (Object.keys(EXTRA) as (keyof typeof EXTRA)[]).filter((name) => info[name] !== undefined);
  writer.u8(extras.reduce((flags, name) => flags | EXTRA[name], 0));
  if (info.port !== undefined) writer.u16(info.port);
  if (info.steamId !== undefined) writer.u64(info.steamId);
  if (info.spectator) writer.u16(info.spectator.port).terminatedText(info.spectator.name);
  if (info.keywords !== undefined) writer.terminatedText(info.keywords);
  if (info.gameId !== undefined) writer.u64(info.gameId);
  return writer.finish();
}

/** Reads either generation of the info reply. */
export function decodeInfo(message: Buffer, encoding?: string): A2sInfo {
  const reader = new ByteReader(message, 'little-endian', BODY_OFFSET, encoding);
  return messageType(message) === REPLY.goldSrcInfo ? readGoldSrcInfo(reader) : readSourceInfo(reader);
}

function readSourceInfo(reader: ByteReader): A2sInfo {
  const info: A2sInfo = {
    protocol: reader.u8(),
    name: reader.terminatedText(),
    map: reader.terminatedText(),
    folder: reader.terminatedText(),
    game: reader.terminatedText(),
    appId: reader.u16(),
    players: reader.u8(),
    maxPlayers: reader.u8(),
    bots: reader.u8(),
    serverType: readLetter(reader),
    environment: readLetter(reader),
    hasPassword: reader.u8() !== 0,
    vac: reader.u8() !== 0,
  };
  if (info.appId === THE_SHIP_APP_ID) {
    info.theShip = {mode: reader.u8(), witnesses: reader.u8(), durationSeconds: reader.u8()};
  }
  info.version = reader.terminatedText();

  const flags = reader.remaining > 0 ? reader.u8() : 0;
  if (flags & EXTRA.port) info.port = reader.u16();
  if (flags & EXTRA.steamId) info.steamId = reader.u64();
  if (flags & EXTRA.spectator) info.spectator = {port: reader.u16(), name: reader.terminatedText()};
  if (flags & EXTRA.keywords) info.keywords = reader.terminatedText();
  if (flags & EXTRA.gameId) info.gameId = reader.u64();
  return info;
}

function readGoldSrcInfo(reader: ByteReader): A2sInfo {
  return {
    address: reader.terminatedText(),
    name: reader.terminatedText(),
    map: reader.terminatedText(),
    folder: reader.terminatedText(),
    game: reader.terminatedText(),
    players: reader.u8(),
    maxPlayers: reader.u8(),
    protocol: reader.u8(),
    serverType: readLetter(reader),
    environment: readLetter(reader),
    hasPassword: reader.u8() !== 0,
    // Some servers say that they are a mod and leave its fields out.
    ...(reader.u8() === 1 && reader.remaining > 2 && {mod: readMod(reader)}),
    vac: reader.u8() !== 0,
    ...(reader.remaining > 0 && {bots: reader.u8()}),
  };
}

function readMod(reader: ByteReader): GoldSrcMod {
  const links = {website: reader.terminatedText(), download: reader.terminatedText()};
  reader.u8();
  return {
    ...links,
    version: reader.i32(),
    sizeBytes: reader.i32(),
    multiplayerOnly: reader.u8() === 1,
    ownDll: reader.u8() === 1,
  };
}

function readLetter(reader: ByteReader): string {
  return String.fromCharCode(reader.u8()).toLowerCase();
}
