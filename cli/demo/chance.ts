import {randomInt} from 'node:crypto';

export function chance(probability: number): boolean {
  return Math.random() < probability;
}

export function pick<Choice>(choices: readonly Choice[]): Choice {
  return choices[randomInt(choices.length)] as Choice;
}

export function pickSome<Choice>(choices: readonly Choice[], count: number): Choice[] {
  const left = [...choices];
  return Array.from({length: Math.min(count, left.length)}, () =>
    left.splice(randomInt(left.length), 1),
  ).flat();
}
