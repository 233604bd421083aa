import {InvalidArgumentError} from 'commander';

/** Reads an option's value as a number. */
export function numberBetween(
  minimum: number,
  maximum: number,
  {whole = false} = {},
): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (value >= minimum && value <= maximum && (!whole || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Give a ${whole ? 'whole ' : ''}number from ${minimum} to ${maximum}.`);
  };
}

/** Reads an option that may be given several times. */
export function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}
