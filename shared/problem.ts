/** A failure that is no bug. Its message is one sentence for the user: the cause, and the way forward. */
export class Problem extends Error {
  override name = 'Problem';
}

/** A wrong call or unreadable input, as opposed to something that ran and failed. */
export class BadInput extends Problem {
  override name = 'BadInput';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
