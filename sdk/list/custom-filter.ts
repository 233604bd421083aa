import {MusterError} from '../../common/errors.ts';
import {isObject} from '../../common/is-object.ts';
import type {ListEntry} from '../../protocol/list.ts';
import {quote} from '../../protocol/text.ts';
import {anyOf} from './fold.ts';

type Scalar = string | number | boolean;

/** For each key of `Custom`, or path such as `rules.pvp`, the value that it must have, or several to choose from. */
export type CustomFilter = Readonly<Record<string, Scalar | readonly Scalar[] | undefined>>;

/** Values are compared as text, so that those from a URL or a command line match numbers and booleans too. */
export function customTests(filter: CustomFilter): ((server: ListEntry) => boolean)[] {
  if (!isObject(filter))
    throw new MusterError('invalid_option', "A filter's custom must be an object, such as {ranked: true}.");
  return Object.entries(filter).flatMap(([path, wanted]) => {
    const choices = [wanted ?? []].flat();
    if (!choices.every(isScalar)) {
      const problem = 'must be a string, number or boolean, or an array of them. Write a nested key as "a.b"';
      throw new MusterError('invalid_option', `A filter's custom at ${quote(path)} ${problem}.`);
    }
    const isWanted = anyOf(choices.map(String));
    if (!isWanted) return [];
    const matches = (value: unknown): boolean => isScalar(value) && isWanted(String(value));
    return ({Custom}: ListEntry) => [valueAt(Custom, path)].flat().some(matches);
  });
}

/** A key may itself hold a dot, so the whole path is tried as a key before it is split. */
function valueAt(data: unknown, path: string): unknown {
  if (!isObject(data)) return undefined;
  if (Object.hasOwn(data, path)) return data[path];
  const key = Object.keys(data).find((name) => path.startsWith(`${name}.`));
  return key === undefined ? undefined : valueAt(data[key], path.slice(key.length + 1));
}

function isScalar(value: unknown): value is Scalar {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
}
