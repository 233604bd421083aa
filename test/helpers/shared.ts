/** Starts something once for all the tests of a file, when the first asks for it, and ends it after the last. */
export function shared(test, startIt) {
  const teardowns = [];
  let starting;
  test.after.always(async () => {
    for (const action of teardowns) await action();
  });
  return () => (starting ??= startIt({teardown: (action) => teardowns.unshift(action)}));
}
