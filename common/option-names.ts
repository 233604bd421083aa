import {MusterError} from './errors.ts';
import {isObject} from './is-object.ts';
import {nearestName} from './nearest-name.ts';

/** Every member of a type. The compiler refuses a list that lacks one or has one too many. */
export type NamesOf<Members> = Record<keyof Members, true>;

/** Throws unless `given` is an object with only known members, so that a misspelt option is not ignored. */
export function checkNames(
  subject: string,
  given: unknown,
  names: Record<string, true>,
  unknownCode = 'invalid_option',
): void {
  if (!isObject(given)) {
    const example = `{${Object.keys(names)[0]}: …}`;
    throw new MusterError('invalid_option', `${subject} must be an object, such as ${example}.`);
  }
  for (const name of Object.keys(given)) {
    if (names[name] === true) continue;
    const nearest = nearestName(name, Object.keys(names));
    throw new MusterError(
      unknownCode,
      `${subject} cannot hold ${JSON.stringify(name)}. Did you mean ${nearest}?`,
    );
  }
}
