export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

export async function timed(work: () => Promise<string>): Promise<{ ms: number; text: string }> {
  const start = performance.now();
  const text = await work();
  return { ms: performance.now() - start, text };
}

/** The median of the ratios, pair by pair. */
export const ratio = (ours: number[], theirs: number[]): number =>
  median(ours.map((value, index) => value / (theirs[index] ?? Number.NaN)));

export const against = (value: number, target: number): string =>
  `${value.toFixed(2)} (target ${target}${value <= target ? '' : ', missed'})`;

export function printTable(head: string[], rows: (string | number)[][]): void {
  const cells = (row: (string | number)[]) => row.map((cell) => (typeof cell === 'number' ? Math.round(cell) : cell));
  for (const row of [head, head.map(() => '---'), ...rows]) console.log(`| ${cells(row).join(' | ')} |`);
  console.log();
}
