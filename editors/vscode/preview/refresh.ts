/**
 * Wraps `work` so that it never overlaps itself. Calls made while it runs collapse into one more
 * run, so a view keeps up with typing without a timer and always ends on the latest state.
 */
export function coalesce(work: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let waiting = false;
  const run = (): Promise<void> => {
    waiting = false;
    return work();
  };
  return () => {
    if (!waiting) {
      waiting = true;
      last = last.then(run, run);
    }
    return last;
  };
}
