import {percentile} from '../figures.ts';

const ROUNDS = 5;

/** Runs the clients in alternating rounds, so that they meet the same load. The first round is a warm-up. */
export async function alternate(...contestants) {
  const figures = contestants.map(() => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, measureOnce] of contestants.entries()) figures[index].push(await measureOnce());
  }
  return figures.map((rounds) => rounds.slice(1));
}

export function median(rounds, figure) {
  return percentile(
    rounds.map((round) => round[figure]),
    0.5,
  );
}
