/** Runs `work` with the `t` that the test helpers take, and ends what it started, also when it is told to stop. */
export async function withTeardown(work) {
  const actions = [];
  const interrupted = new Promise((_, reject) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => reject(new Error('Stopped.')));
  });
  try {
    return await Promise.race([work({teardown: (action) => actions.push(action)}), interrupted]);
  } finally {
    while (actions.length > 0) await actions.pop()();
  }
}
